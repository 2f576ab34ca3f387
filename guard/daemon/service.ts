import { Service } from "../core/service/service.ts";
import { hosts } from "../hosts/index.ts";
import { toolsets } from "../hosts/toolsets.ts";

/** One daemon serves every host. */
export function serviceIn(home: string): Service {
  return new Service(home, hosts, toolsets);
}
