import type { Journal, Projection } from "../../journal/journal.ts";
import { readRecords } from "../../journal/read-records.ts";
import {
  CARRIER_PREFIX,
  type Carrier,
  type CarrierEvent,
  isCarrying,
  reduceCarrier,
} from "./carrier-record.ts";

export const carrierProjection: Projection = {
  name: "carriers",
  tables: ["carriers"],
  migrations: [
    "CREATE TABLE carriers (topic TEXT PRIMARY KEY, carrying INTEGER NOT NULL, record TEXT NOT NULL);",
  ],
  apply(journal, { stream, at, event }) {
    if (!stream.startsWith(CARRIER_PREFIX)) return;
    const topic = stream.slice(CARRIER_PREFIX.length);
    const carrier = { ...reduceCarrier(readCarrier(journal, topic), event as CarrierEvent, at), topic };
    journal
      .sql("REPLACE INTO carriers VALUES (?, ?, ?)")
      .run(topic, Number(isCarrying(carrier)), JSON.stringify(carrier));
  },
};

export function readCarrier(journal: Journal, topic: string): Carrier | undefined {
  return readRecords<Carrier>(journal, "SELECT record FROM carriers WHERE topic = ?", topic)[0];
}

export function listCarrying(journal: Journal): Carrier[] {
  return readRecords(journal, "SELECT record FROM carriers WHERE carrying");
}

/** The topic under which a charter is being prepared. `charter` is its digest. */
export function findTopicOf(journal: Journal, charter: string): string | undefined {
  return listCarrying(journal).find((carrier) => carrier.package.digest === charter)?.topic;
}
