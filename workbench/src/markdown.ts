// The course's texts, with their links leading to the workbench's own pages.
import { fill, html } from "./dom";
import { highlighted } from "./editor";
import { DOMPurify, MarkdownIt } from "./libraries";
import { addressOf, type Course } from "./server";

const reader = new MarkdownIt({ html: true });

/** Relative to the course's root. Nothing for an address elsewhere. */
function resolved(link: string, from: string): { path: string; section: string } | undefined {
  if (!URL.canParse(link, `course:/${from}`)) return undefined;
  const { protocol, pathname, hash } = new URL(link, `course:/${from}`);
  return protocol === "course:"
    ? { path: decodeURIComponent(pathname.slice(1)), section: hash }
    : undefined;
}

export function exampleRoute(lesson: string, file: string, kernel: string): string {
  return `#/playground/${lesson}/${kernel}/${file}`;
}

function routeOf(path: string, section: string, course: Course): string | undefined {
  const exercise = course.lessons
    .flatMap((lesson) => lesson.exercises)
    .find((each) => each.sheet === path);
  if (exercise) return `#/exercise/${exercise.id}`;
  if (!/^(lessons|exercises|docs|labs)\//.test(path)) return undefined;
  if (/\.(png|svg|jpe?g)$/.test(path)) return addressOf(path);
  return `#/read/${/\.\w+$/.test(path) ? path : `${path.replace(/\/$/, "")}/README.md`}${section}`;
}

/** A chapter says in a comment which file a listing is from. */
function withSources(text: string): string {
  return text.replace(/^<!-- from ([\w./-]+\.cl) -->$/gm, '<div data-from="$1"></div>\n');
}

function offerExamples(content: DocumentFragment, path: string, course: Course): void {
  const lesson = course.lessons.find((each) => path.startsWith(`lessons/${each.id}/`));
  for (const mark of content.querySelectorAll<HTMLElement>("[data-from]")) {
    const listing = mark.nextElementSibling;
    const examples = lesson?.examples.filter((each) => each.file === mark.dataset.from) ?? [];
    const example =
      examples.find((each) => listing?.textContent?.includes(` ${each.kernel}(`)) ?? examples[0];
    if (lesson && example)
      listing?.after(
        html(
          "p",
          { class: "offer" },
          html(
            "a",
            { href: exampleRoute(lesson.id, example.file, example.kernel) },
            `Watch ${example.file} in the playground`,
          ),
        ),
      );
  }
}

/** `path` is the text's own, in the course. */
export function rendered(text: string, path: string, course: Course): HTMLElement {
  const content =
    DOMPurify.sanitize(reader.render(withSources(text)), {
      RETURN_DOM_FRAGMENT: true,
      USE_PROFILES: { html: true },
      FORBID_TAGS: ["style", "form", "input", "button"],
      FORBID_ATTR: ["style", "id", "name", "srcset"],
    }) ?? new DocumentFragment();
  for (const link of content.querySelectorAll("a[href]")) {
    const target = resolved(link.getAttribute("href") ?? "", path);
    const route = target && routeOf(target.path, target.section, course);
    if (route) link.setAttribute("href", route);
    if (target && !route) link.replaceWith(...link.childNodes);
    else if (!route?.startsWith("#")) Object.assign(link, { target: "_blank", rel: "noreferrer" });
  }
  for (const image of content.querySelectorAll("img")) {
    const target = resolved(image.getAttribute("src") ?? "", path);
    if (target) image.src = addressOf(target.path);
    else image.replaceWith(image.alt);
  }
  for (const heading of content.querySelectorAll<HTMLElement>("h1, h2, h3, h4"))
    heading.dataset.section = heading.textContent
      ?.toLowerCase()
      .replace(/[^\w\- ]/g, "")
      .replaceAll(" ", "-");
  for (const code of content.querySelectorAll("code.language-c, code.language-cpp"))
    fill(code, ...highlighted(code.textContent ?? ""));
  offerExamples(content, path, course);
  return html("div", { class: "prose" }, content);
}

export function listing(name: string, text: string): HTMLElement {
  return html(
    "div",
    { class: "prose" },
    html("h3", {}, name),
    html("pre", {}, html("code", {}, ...highlighted(text))),
  );
}
