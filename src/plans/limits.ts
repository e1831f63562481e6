export const MAX_PLAN_BYTES = 16 * 1024 * 1024;
export const MAX_TASKS = 20_000;
