// Usage: fill-queue ROOT TASKS. In one process, as 10,000 start-ups would take a quarter of an hour.
import { Session } from "../src/app/session.ts";
import { addTask } from "../src/queues/add-task.ts";

const [root = "", tasks] = process.argv.slice(2);
const session = new Session(root);
const journal = session.createJournal();

journal.transaction(() => {
  for (let number = 0; number < Number(tasks); number++) {
    const origin = { channel: "chat", target: "team", account: "bot", messageId: String(number) };
    addTask(journal, { queue: "default", message: `Fix bug ${number}`, priority: number % 7, origin });
  }
});
session.close();
