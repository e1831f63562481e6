import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { openJournal } from "../../src/app/session.ts";
import { sinksSchema } from "../../src/config/sink-schema.ts";
import { Courier } from "../../src/outbox/courier.ts";
import { type Destination, NOTICE_STATES, type Notice } from "../../src/outbox/notice.ts";
import { listDeliveries } from "../../src/outbox/outbox-queries.ts";
import { queueNotices } from "../../src/outbox/queue-notices.ts";
import { Router } from "../../src/outbox/router.ts";
import { MOCK_TOKEN, type ServiceType, startService } from "../support/mock-services.ts";

export const SECRET = "sk-live-0123456789abcdef";

export async function serviceOf(type: ServiceType) {
  const service = await startService(type);
  onTestFinished(service.close);
  return service;
}

/** A real journal and real sinks, under a clock that only the test moves. */
export function rigOf(sinks: Record<string, object>) {
  const folder = mkdtempSync(join(tmpdir(), "pawl-outbox-"));
  const journal = openJournal(join(folder, "journal.db"));
  onTestFinished(() => {
    journal.close();
    rmSync(folder, { recursive: true });
  });
  const environment = { MOCK_TOKEN, API_KEY: SECRET, PATH: "/usr/bin:/bin" };
  const router = new Router({ sinks: sinksSchema.parse(sinks), environment, folder });
  const clock = { now: 1_700_000_000_000 };
  let keys = 0;

  const courier = (selection = {}) =>
    new Courier({ journal, router, lockFolder: folder, selection, now: () => clock.now, onOutcome() {} });
  return {
    folder,
    journal,
    router,
    clock,
    courier,
    queue(to: Destination, notice: Partial<Notice>) {
      const whole: Notice = { key: String(keys++), scope: "run:x", kind: "ending", text: "Done.", ...notice };
      queueNotices(journal, { destinations: [to] }, [whole], clock.now);
    },
    /** Moves the clock on, and sends what is then due. */
    drain(afterMs = 0) {
      clock.now += afterMs;
      return courier().finish({ waitMs: 0 });
    },
    deliveries: () => listDeliveries(journal, NOTICE_STATES),
  };
}
