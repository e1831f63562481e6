/** Each is loaded only by the command that needs it. */
export const load = {
  inspect: (): Promise<typeof import("../../operations/windows/inspect-window.ts")> =>
    import("../../operations/windows/inspect-window.ts"),
  start: (): Promise<typeof import("../../operations/windows/start-window.ts")> =>
    import("../../operations/windows/start-window.ts"),
  steer: (): Promise<typeof import("../../operations/windows/steer-window.ts")> =>
    import("../../operations/windows/steer-window.ts"),
  render: (): Promise<typeof import("../render/render-window.ts")> => import("../render/render-window.ts"),
};

export const WHICH = ["--window <id>", "the window (default: the newest open one)"] as const;
