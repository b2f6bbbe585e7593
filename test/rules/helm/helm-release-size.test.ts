import { createHash } from "node:crypto";
import { keep, release } from "../../support/plan.js";
import { CHARTS, configMapChart, installs } from "../inputs.js";
import { type Row, testRule } from "../table.js";

/** Bytes that do not compress, as those of a picture. */
const noise = (bytes: number): Buffer => createHash("shake256", { outputLength: bytes }).digest();
const fails = (severity: string, will: string): string[] => [
  `${severity}: Helm ${will} fail to store release "app", because its record is above 1 MiB`,
];

function withFiles(files: Row["files"]): Omit<Row, "name"> {
  return { changes: installs({}), files: { ...configMapChart("key: value"), ...files }, options: CHARTS };
}

const picture = { "chart/docs/screen.png": noise(900_000) };

testRule("helm-release-size", [
  { name: "a large picture", ...withFiles(picture), finds: fails("error", "will"), fix: ".helmignore" },
  {
    name: "just above the limit",
    ...withFiles({ "chart/a.png": noise(800_000) }),
    finds: fails("warning", "will probably"),
  },
  { name: "just below the limit", ...withFiles({ "chart/a.png": noise(760_000) }) },
  { name: "a large file that compresses well", ...withFiles({ "chart/a.txt": "text\n".repeat(400_000) }) },
  { name: "ignored by its ending", ...withFiles({ ...picture, "chart/.helmignore": "# Pictures\r\n*.png\r\n" }) },
  { name: "ignored by its folder", ...withFiles({ ...picture, "chart/.helmignore": "docs/" }) },
  {
    name: "a pattern for the top folder only",
    ...withFiles({ ...picture, "chart/.helmignore": "/*.png" }),
    finds: fails("error", "will"),
  },
  {
    name: "a negated pattern",
    ...withFiles({ ...picture, "chart/.helmignore": "!*" }),
    unchecked: ["size of its record is not known"],
  },
  {
    name: "in a subchart, which is not stored",
    ...withFiles({
      "chart/charts/sub/Chart.yaml": "apiVersion: v2\nname: sub\nversion: 1.0.0\n",
      "chart/charts/sub/a.png": noise(900_000),
    }),
  },
  { name: "a release that does not change", ...withFiles(picture), changes: [keep("helm_release.app", release({}))] },
]);
