import { render } from "preact";
import { App } from "./shell/app.tsx";
import { applyTheme, readTheme } from "./shell/theme.tsx";

applyTheme(readTheme());
render(<App />, document.body);
