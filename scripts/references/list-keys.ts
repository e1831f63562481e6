import { isDeepStrictEqual } from "node:util";
import type { Notes } from "../../src/config/setting.ts";
import { fieldsOf } from "../../src/server/json-schema.ts";

export interface Key {
  /** A name that the user chooses is `NAME`. */
  path: string[];
  /** One for each kind of the map above that takes it, as a sink's `type` has five. */
  shapes: Notes[];
  /** The values of `type` with which it may be set, unless all will do. */
  onlyFor: string[];
  isRequired: boolean;
  /** The earlier key whose keys this one takes too. */
  sameAs?: string;
}

/** Every key of the config, each before those below it. Keys that are listed elsewhere are not listed again. */
export function listKeys(root: Notes): Key[] {
  const seen: { name: string; maps: Notes[] }[] = [];
  function listBelow(key: Key): Key[] {
    const maps = key.shapes.flatMap(mapsIn);
    const twin = seen.find(
      (each) => maps[0] && isDeepStrictEqual(each.maps[0]?.properties, maps[0].properties),
    );
    if (twin !== undefined) return [{ ...key, sameAs: twin.name }];
    if (maps.length > 0) seen.push({ name: key.path.join("."), maps });
    const isRecord = key.shapes.some((shape) => typeof shape.additionalProperties === "object");
    return [key, ...keysOf(maps, isRecord ? [...key.path, "NAME"] : key.path).flatMap(listBelow)];
  }
  return keysOf([root], []).flatMap(listBelow);
}

/** The maps with fixed keys that a value may be, or that it may hold under names of the user's. */
function mapsIn(shape: Notes | boolean | undefined): Notes[] {
  if (typeof shape !== "object" || shape.type === "array") return [];
  const variants = shape.anyOf ?? shape.oneOf;
  if (variants !== undefined) return variants.flatMap(mapsIn);
  return shape.properties ? [shape] : mapsIn(shape.additionalProperties);
}

function keysOf(maps: Notes[], above: string[]): Key[] {
  const names = new Set(maps.flatMap((map) => [...fieldsOf(map).keys()]));
  return [...names].flatMap((name) => {
    const takers = maps.filter((map) => fieldsOf(map).has(name));
    const shapes = takers.map((map): Notes => fieldsOf(map).get(name) ?? {});
    if (shapes.some(({ $ref }) => $ref !== undefined)) return [];
    const types = takers.map((map) => String(fieldsOf(map).get("type")?.const));
    const isRequired = takers.every(({ required }) => required?.includes(name));
    return { path: [...above, name], shapes, onlyFor: takers.length < maps.length ? types : [], isRequired };
  });
}
