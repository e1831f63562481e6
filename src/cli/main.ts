import { createProgram } from "./program.ts";
import { runCommandLine } from "./run-command-line.ts";

runCommandLine(createProgram(process.argv[2]));
