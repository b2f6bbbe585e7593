import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";

export function html(markdown: string): string {
  return micromark(markdown, {
    allowDangerousHtml: true,
    allowDangerousProtocol: true,
    extensions: [gfm()],
    htmlExtensions: [gfmHtml()],
  });
}

export function textOf(markup: string): string {
  const entities: Record<string, string> = { lt: "<", gt: ">", quot: '"', amp: "&" };
  return markup.replace(/<[^>]*>/g, "").replace(/&(lt|gt|quot|amp);/g, (_, name) => entities[name]!);
}

/** What a reader sees before opening any fold. */
export function unfolded(markdown: string): string {
  let depth = 0;
  const visible = html(markdown)
    .split(/(<\/?details[^>]*>)/)
    .filter((piece) => {
      if (/^<\/?details/.test(piece)) depth += piece.startsWith("</") ? -1 : 1;
      return depth === 0;
    });
  return textOf(visible.join(""));
}

export function foldsAreClosed(markdown: string): boolean {
  const markup = html(markdown);
  return (
    markup.split("<details").length === markup.split("</details>").length &&
    /<\/sub><\/p>\s*(<!--.*-->)?\s*$/.test(markup)
  );
}
