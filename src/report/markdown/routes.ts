import type { PlanReport, ReportedRoute } from "../schema.js";
import { fence, mermaidLabel } from "./escape.js";
import { counted, type Frame, type Section, section } from "./layout.js";

/** More than this is unreadable, and far more is refused by Mermaid. */
const PER_DIAGRAM = 15;

/** The routes that change or are broken, from host to Service to the release that creates it. */
export function routes(plan: PlanReport, titled: (title: string) => Frame): Section {
  const shown = plan.routes
    .filter((route) => route.change !== "unchanged" || isBroken(route))
    .sort((a, b) => Number(isBroken(b)) - Number(isBroken(a)));
  const pages = Array.from({ length: Math.ceil(shown.length / PER_DIAGRAM) }, (_, page) =>
    shown.slice(page * PER_DIAGRAM, (page + 1) * PER_DIAGRAM),
  );
  const broken = shown.filter(isBroken).length;
  const title = `${counted(shown.length, "route")} affected${broken > 0 ? `, ${broken} broken` : ""}`;
  return section("route diagram", titled(title), pages, diagram);
}

function isBroken({ state, change }: ReportedRoute): boolean {
  return state === "broken" && change !== "removed";
}

function diagram(page: ReportedRoute[]): string {
  const ids = new Map<string, string>();
  const lines = new Set(["flowchart LR"]);
  const node = (...label: string[]): string => {
    const key = JSON.stringify(label);
    const id = ids.get(key) ?? `n${ids.size}`;
    ids.set(key, id);
    lines.add(`  ${id}[${mermaidLabel(label)}]`);
    return id;
  };
  for (const route of page) {
    const entry = node(`${route.host || "*"}${route.path}`);
    const service = node(`Service ${route.namespace}/${route.service}`, `port ${route.port}`);
    const words = [route.change !== "unchanged" && route.change, route.state !== "ok" && route.state].filter(Boolean);
    const arrow = route.change === "removed" ? "-.->" : isBroken(route) ? "--x" : "-->";
    lines.add(`  ${entry} ${arrow}|${words.join(", ")}| ${service}`);
    if (isBroken(route)) lines.add(`  style ${service} stroke:#cf222e,stroke-width:3px`);
    if (route.release) lines.add(`  ${service} --- ${node(route.release)}`);
  }
  return fence("mermaid", [...lines]);
}
