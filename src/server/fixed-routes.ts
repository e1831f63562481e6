import type { Route } from "./route.ts";
import { WINDOW_ROUTES } from "./window-routes.ts";

/** The routes outside `/api/`. */
export const FIXED_ROUTES: Route[] = WINDOW_ROUTES;
