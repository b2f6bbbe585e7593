import { expect, test } from "vitest";
import { annotations } from "../../src/report/annotations.js";
import { finding, location, report, times } from "../support/report.js";

test("annotates the line in the repository, once for each cause", () => {
  expect(annotations(report({ findings: [finding(), finding({ address: "helm_release.api" })] }))).toEqual([
    '::error file=infra/main.tf,line=12,endLine=12,col=3,endColumn=20,title=Helm will split "hosts" at its comma (helm-set-syntax)::' +
      "helm_release.web and 1 more instance%0A%0AHelm reads a comma as the start of another key.%0A%0AFix: Escape the comma.\n",
  ]);
});

test.each([
  { place: location({ endLine: 14 }), start: "::notice file=infra/main.tf,line=12,endLine=14,title=" },
  { place: location({ repositoryFile: undefined }), start: "::notice title=" },
  { place: undefined, start: "::notice title=" },
])("starts with $start (case %#)", ({ place, start }) => {
  const [line] = annotations(report({ findings: [finding({ severity: "note", location: place })] }));
  expect(line?.slice(0, start.length)).toBe(start);
});

test("text cannot end the command, add a property or start another", () => {
  const text = "a,line=1::100%0A\r\n::add-mask::x\r##[error]";
  const [line] = annotations(
    report({ findings: [finding({ title: text, why: text, location: location({ repositoryFile: text }) })] }),
  );
  const [, properties, message] = line!.match(/^::error ([^:\r\n]*)::([^\r\n]*)\n$/)!;
  expect(properties!.split(",").map((property) => property.split("=")[0])).toEqual([
    "file",
    "line",
    "endLine",
    "col",
    "endColumn",
    "title",
  ]);
  expect(message).toContain("100%250A%0A");
  expect(line).not.toContain("##[");
});

test("stops at the ten of each level that GitHub shows", () => {
  const findings = times(30, (index) =>
    finding({ title: `Fault ${index}`, severity: index < 25 ? "error" : "warning" }),
  );
  expect(annotations(report({ findings })).map((line) => line.split(" ")[0])).toEqual([
    ...times(10, () => "::error"),
    ...times(5, () => "::warning"),
  ]);
});
