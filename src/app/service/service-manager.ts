/** What a service manager is to keep running. It holds no secret, since its file is not hidden from agents. */
export interface Service {
  name: string;
  root: string;
  argv: string[];
  environment: Record<string, string>;
  /** For a manager that keeps no log of its own. */
  logFile: string;
}

export interface ServiceManager {
  fileOf(name: string): string;
  /** What the manager makes when the service is enabled, and which must not outlast it. */
  linkOf?(name: string): string;
  render(service: Service): string;
  /** Shell commands for the operator. Pawl runs none of them. */
  startCommands(name: string): string[];
  stopCommands(name: string): string[];
}

export const MANAGER_NAMES = ["systemd", "launchd"] as const;

export type ManagerName = (typeof MANAGER_NAMES)[number];
