import { variablesIn } from "../../src/helm/doubt.js";
import type { Rendered } from "../../src/helm/output.js";
import type { Release } from "../../src/helm/release.js";
import type { Render, Repeat } from "../../src/helm/render.js";
import { SIGNS } from "../../src/helm/variables.js";
import { defineRule, unchecked } from "../../src/model/rule.js";
import { applies } from "../../src/plan/plan.js";
import { labelOf, shortEvidence } from "../shared/effects.js";
import { renderedIn } from "../shared/helm.js";

/** The documents of an output that a second run does not repeat. The flag changes nothing, but makes it a run of its own. */
async function unrepeated({ given, run }: Repeat): Promise<string> {
  const [first, second] = await Promise.all([run(given), run(given, "--debug=false")]);
  if (first.state !== "ok" || second.state !== "ok") return "";
  const documents = first.stdout.split(/^---$/m);
  return documents.filter((document) => !second.stdout.includes(document)).join("");
}

/** The objects that differ between the provider's two renders. Hooks are no part of the manifest. */
async function randomObjects({ major, resource }: Release, render: Render): Promise<Rendered[]> {
  if (render.state !== "rendered" || !render.repeat) return [];
  const { chart, objects, repeat } = render;
  const looksUp = ({ template }: Rendered): boolean => chart?.uses(template, SIGNS.lookup) ?? false;
  const varying = objects.filter((object) => !object.hook && variablesIn(object).size > 0);
  const random = varying.filter((object) => !looksUp(object) && variablesIn(object).has("chance"));
  // When provider 2 plans an update, `lookup` finds the earlier value. On a create, or with provider 3, it finds nothing.
  const guarded = major === 2 && resource.action === "update" ? [] : varying.filter(looksUp);
  const differing = guarded.length > 0 ? await unrepeated(repeat) : "";
  return [...random, ...guarded.filter(({ template }) => differing.includes(`# Source: ${template}\n`))];
}

async function probeRelease(
  release: Release,
  fromChart: () => Promise<Render>,
): Promise<[Release, Render, Rendered[]]> {
  const render = await fromChart();
  return [release, render, await randomObjects(release, render)];
}

export const helmManifestUnstable = defineRule({
  id: "helm-manifest-unstable",
  summary: "The manifest experiment is on for a chart that renders differently each time.",
  severity: "warning",
  impact: "apply",

  async probe(model) {
    const renders: Promise<[Release, Render, Rendered[]]>[] = [];
    for (const [release, { fromChart }] of renderedIn(model))
      if (fromChart && applies(release.resource)) renders.push(probeRelease(release, fromChart));
    return Promise.all(renders);
  },

  *check(_model, _options, renders) {
    for (const [{ resource, label }, render, random] of renders) {
      if (render.state === "unavailable")
        yield unchecked(
          resource.address,
          `The manifest experiment needs a chart that renders the same each time. That was not checked: ${render.reason}.`,
          render.remedy,
        );
      if (random.length === 0) continue;
      yield {
        title: `The apply of ${label} will probably fail with "Provider produced inconsistent final plan"`,
        at: { address: resource.address },
        why: "With the manifest experiment, the provider renders the chart for the plan and again for the apply, and the two must be the same. These objects hold random values or the time:",
        evidence: shortEvidence(random.map((object) => `${labelOf(object)}, from ${object.template}`)),
        fix: {
          text: "Give the chart fixed values or an existing Secret, so that it generates nothing. Or use a provider block without the manifest experiment for this release.",
        },
      };
    }
  },
});
