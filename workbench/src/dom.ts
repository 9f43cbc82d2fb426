export type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => void)>;

function filled<Made extends Element>(made: Made, attributes: Attributes, children: Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name.slice("on".length), value);
    else if (value !== undefined && value !== false)
      made.setAttribute(name, value === true ? "" : `${value}`);
  }
  return fill(made, ...children);
}

/** Replaces what an element holds. Strings become text, whatever is in them. */
export function fill<Made extends Element>(element: Made, ...children: Child[]): Made {
  element.replaceChildren(...children.filter((each): each is Node | string => Boolean(each)));
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(
  label: string,
  press: () => unknown,
  attributes: Attributes = {},
): HTMLButtonElement {
  return html("button", { type: "button", onclick: () => void press(), ...attributes }, label);
}

export function labelled(text: string, ...controls: Child[]): HTMLLabelElement {
  return html("label", {}, html("span", {}, text), ...controls);
}

export function setOptions(
  select: HTMLSelectElement,
  options: [value: string | number, text: string][],
  chosen: string | number,
): void {
  fill(select, ...options.map(([value, text]) => html("option", { value }, text)));
  select.value = `${chosen}`;
}

/** Text, with what stands in backquotes as code. */
export function prose(text: string): Child[] {
  const parts = text.split("`");
  if (parts.length % 2 === 0) return [text];
  return parts.map((part, at) => (at % 2 === 1 ? html("code", {}, part) : part));
}

export function counted(count: number, noun: string): string {
  const plural = noun.endsWith("s") ? `${noun}es` : `${noun}s`;
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function working(text: string): HTMLElement {
  return html("span", { class: "working" }, html("progress", { "aria-label": text }), ` ${text}`);
}

/** Scrolls `box` alone, and no further than it takes to show `part`. */
export function reveal(box: HTMLElement, part: Element): void {
  const outer = box.getBoundingClientRect();
  const inner = part.getBoundingClientRect();
  const margin = Math.max(0, Math.min(40, (outer.height - inner.height) / 2));
  if (inner.top < outer.top) box.scrollTop += inner.top - outer.top - margin;
  else if (inner.bottom > outer.bottom)
    box.scrollTop += Math.min(inner.bottom - outer.bottom + margin, inner.top - outer.top);
}

export interface Tab {
  title: string;
  panel: HTMLElement;
  onShow?: () => void;
}

/** A row of tabs that the arrow keys go through. */
export class Tabs {
  readonly bar: HTMLElement;
  chosen = "";
  private tabs = new Map<string, Tab & { handle: HTMLButtonElement }>();

  constructor(label: string) {
    this.bar = html("div", { role: "tablist", "aria-label": label, class: "tabs" });
    this.bar.addEventListener("keydown", (event) => {
      const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (move === undefined) return;
      event.stopPropagation();
      const names = [...this.tabs.keys()];
      this.show(names.at((names.indexOf(this.chosen) + move) % names.length) ?? "");
      this.tabs.get(this.chosen)?.handle.focus();
    });
  }

  add(name: string, tab: Tab): HTMLButtonElement {
    const handle = button(tab.title, () => this.show(name), {
      role: "tab",
      "data-tab": name,
      tabindex: -1,
    });
    tab.panel.setAttribute("role", "tabpanel");
    tab.panel.setAttribute("aria-label", tab.title);
    tab.panel.hidden = true;
    this.tabs.set(name, { ...tab, handle });
    this.bar.append(handle);
    if (this.chosen === "") this.show(name);
    return handle;
  }

  show(name: string): void {
    if (!this.tabs.has(name)) return;
    this.chosen = name;
    for (const [own, { handle, panel }] of this.tabs) {
      handle.setAttribute("aria-selected", `${own === name}`);
      handle.tabIndex = own === name ? 0 : -1;
      panel.hidden = own !== name;
    }
    this.tabs.get(name)?.onShow?.();
  }
}
