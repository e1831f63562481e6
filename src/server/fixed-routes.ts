import type { Route } from "./route.ts";

/** The routes outside `/api/`. */
export const FIXED_ROUTES: Route[] = [];
