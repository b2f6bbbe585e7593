import fc from "fast-check";
import { expect, test } from "vitest";
import { prose } from "../../src/report/markdown/escape.js";
import { failureMarkdown, fittedMarkdown, markdown } from "../../src/report/markdown/index.js";
import { inert } from "../../src/report/text.js";
import { finding, location, report, reportOf } from "../support/report.js";
import { foldsAreClosed, html, textOf } from "../support/report-html.js";

const FRAGMENTS = [
  ...["@octocat", "@acme/team", "#26", "GH-26", "acme/infra#26", "deadbeef1", ":tada:", "$x$", "&#64;x", "&lt;"],
  ...[
    "https://example.com",
    "www.example.com",
    "a@example.com",
    "[a](b)",
    "![a](b)",
    "[^1]",
    "[a]: b",
    "[x]",
    "[!NOTE]",
  ],
  ...["</details>", "</summary>", "</code>", "<img src=x>", "<!--", "-->", "<sensitive>"],
  ...[
    "`",
    "``",
    "```",
    "`".repeat(90),
    "~~~",
    "~~a~~",
    "**a**",
    "_a_",
    "|",
    "\\|",
    "\\",
    '"',
    "'",
    "(",
    ")",
    ".",
    "!",
    ":",
  ],
  ...["\n", "\n\n", "\r", "\t", " ", "    ", "\0", "\u2028", "\u202e", "\u00a0", "\ud800", "\u001b[31m"],
  ...["# ", "- ", "+ ", "1. ", "1)", "> ", "---", "===", "::error::x", "##[error]x", "word", "数据"],
];
const text = fc
  .array(fc.oneof({ arbitrary: fc.constantFrom(...FRAGMENTS), weight: 5 }, fc.string()), { minLength: 1, maxLength: 6 })
  .map((parts) => parts.join(""));

/** The tags of a document, without the code that untrusted text is put in. */
function skeleton(markup: string): string {
  return (markup.match(/<[^>]*>/g) ?? []).filter((tag) => !/^<\/?code>$/.test(tag)).join("");
}

const expected = skeleton(html([...markdown(reportOf("word"))].join("")));

function expectInert(document: string): string {
  const markup = html(document);
  // GitHub looks for mentions, references and emoji in the rendered text outside code.
  const outsideCode = textOf(markup.replace(/<code[^>]*>[^<]*<\/code>/g, " "));
  expect(outsideCode).not.toMatch(/[@#$]|GH-\d|[\da-f]{7}|:\w+:|:\/\/|www\.\w/i);
  expect(document).not.toMatch(/^\s*::|##\[|[^\P{Cc}\n]|\u202e/mu);
  return markup;
}

function expectSafe(value: string): void {
  const markup = expectInert([...markdown(reportOf(value))].join(""));
  if (value.trim() !== "") expect(skeleton(markup)).toBe(expected);
  expect(skeleton(expectInert(failureMarkdown(value)))).toBe(skeleton(html(failureMarkdown("word"))));
}

test.each(FRAGMENTS)("%j stays text wherever it is", expectSafe);

test("any mixture stays text wherever it is", () => {
  fc.assert(fc.property(text, expectSafe), { seed: 6, numRuns: 150 });
});

test("prose reads as it was written", () => {
  const oneLine = text.filter((value) => !/\n|`{40}/.test(value));
  fc.assert(
    fc.property(oneLine, (value) => {
      expect(textOf(html(prose(value, Number.POSITIVE_INFINITY)))).toBe(inert(value).trim());
    }),
    { seed: 6, numRuns: 1000 },
  );
});

test("only names and odd words become code", () => {
  expect(prose('Helm can\'t read "a, b" in set[0].value (since 3.14), e.g. for toset(var.x).', 300)).toBe(
    'Helm can\'t read `"a, b"` in `set[0].value` (since 3.14), e.g. for `toset(var.x)`.',
  );
});

test("a shortened report fits any limit and closes what it opens", () => {
  fc.assert(
    fc.property(text, fc.integer({ min: 3000, max: 30_000 }), (value, bytes) => {
      const document = fittedMarkdown(reportOf(value.repeat(150)), bytes);
      expect(Buffer.byteLength(document)).toBeLessThanOrEqual(bytes);
      expect(foldsAreClosed(document)).toBe(true);
      expectInert(document);
    }),
    { seed: 6, numRuns: 40 },
  );
});

test.each([
  { path: "a b/(c)|#?.tf", href: "https://github.com/acme/infra/blob/abc/a%20b/%28c%29%7C%23%3F.tf#L12" },
  { path: "../../../../outsider/infra", href: undefined },
  { path: "//example.com", href: undefined },
])("a saved report's path $path cannot link outside the repository", ({ path, href }) => {
  const saved = report({
    findings: [finding({ location: location({ repositoryFile: path }) })],
    rules: [{ id: "helm-set-syntax", summary: "", page: `../${path}` }],
  });
  const context = {
    server: "https://github.com",
    repository: "acme/infra",
    commit: "abc",
    docsUrl: "https://docs.example.com",
  };
  const links = [...html([...markdown(saved, context)].join("")).matchAll(/href="([^"]*)"/g)].map(([, url]) => url);
  expect(links).toEqual([href, "https://github.com/acme/infra/commit/abc"].filter(Boolean));
});
