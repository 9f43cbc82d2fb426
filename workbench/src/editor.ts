// CodeMirror, set up for OpenCL C and C++.
import { html } from "./dom";
import * as lib from "./libraries";
import type { Finding } from "./server";

const words = (list: string) => Object.fromEntries(list.split(" ").map((word) => [word, true]));
const SCALARS = "char uchar short ushort int uint long ulong half float double";
const VECTORS = SCALARS.split(" ").flatMap((scalar) =>
  [2, 3, 4, 8, 16].map((width) => scalar + width),
);
const QUALIFIERS = "kernel global local constant private read_only write_only read_write";

function skipLine(stream: { skipToEnd: () => void }): string {
  stream.skipToEnd();
  return "meta";
}

const language = lib.StreamLanguage.define(
  lib.clike({
    name: "opencl",
    keywords: words(
      `${QUALIFIERS.replace(/\b(?=\w)/g, "__")} auto break case catch class const constexpr continue default do else enum for if ` +
        "inline namespace restrict return sizeof static static_cast struct switch template throw try typedef typename using volatile while",
    ),
    types: words(
      `${SCALARS} ${VECTORS.join(" ")} void bool unsigned size_t image2d_t image3d_t sampler_t event_t`,
    ),
    blockKeywords: words("case catch class do else for if struct switch try while"),
    atoms: words("true false nullptr NULL"),
    hooks: { "#": skipLine },
  }),
);

const basics = [
  lib.lineNumbers(),
  language,
  lib.syntaxHighlighting(lib.classHighlighter),
  lib.EditorView.lineWrapping,
];
const fromElsewhere = lib.Annotation.define<boolean>();

/** Code with colours, for reading. */
export function highlighted(text: string): Node[] {
  const nodes: Node[] = [];
  const add = (part: string, classes = "") =>
    nodes.push(classes ? html("span", { class: classes }, part) : new Text(part));
  lib.highlightCode(text, language.parser.parse(text), lib.classHighlighter, add, () => add("\n"));
  return nodes;
}

/** What `mine` has changed of `theirs`. */
export function comparison(theirs: string, mine: string): HTMLElement {
  const extensions = [
    basics,
    lib.EditorState.readOnly.of(true),
    lib.unifiedMergeView({
      original: theirs,
      mergeControls: false,
      collapseUnchanged: { margin: 2 },
    }),
  ];
  return new lib.EditorView({ doc: mine, extensions }).dom;
}

function changesBetween(from: string, to: string): lib.ChangeSet {
  const changes = lib
    .diff(from, to, { scanLimit: 5000 })
    .map(({ fromA, toA, fromB, toB }) => ({ from: fromA, to: toA, insert: to.slice(fromB, toB) }));
  return lib.ChangeSet.of(changes, from.length);
}

export class Editor {
  private readonly view: lib.EditorView;
  private readonly lock = new lib.Compartment();
  private marked = "";

  constructor(name: string, text: string, onEdit: () => void) {
    const extensions = [
      basics,
      lib.lintGutter(),
      lib.history(),
      lib.highlightActiveLine(),
      lib.bracketMatching(),
      lib.indentOnInput(),
      // Ctrl-Enter is the page's.
      lib.keymap.of([
        ...lib.defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
        ...lib.historyKeymap,
        ...lib.searchKeymap,
        ...lib.lintKeymap,
        lib.indentWithTab,
      ]),
      this.lock.of([]),
      lib.EditorView.contentAttributes.of({
        "aria-label": `${name}; Escape and then Tab leaves the editor`,
      }),
      lib.EditorView.updateListener.of(({ transactions }) => {
        if (transactions.some((each) => each.docChanged && !each.annotation(fromElsewhere)))
          onEdit();
      }),
    ];
    this.view = new lib.EditorView({ doc: text, extensions });
  }

  get element(): HTMLElement {
    return this.view.dom;
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** The cursor stays where it is, and undo brings the old text back. */
  replace(text: string): void {
    if (text !== this.text)
      this.view.dispatch({
        changes: changesBetween(this.text, text),
        annotations: fromElsewhere.of(true),
      });
  }

  setLocked(isLocked: boolean): void {
    if (isLocked !== this.view.state.readOnly)
      this.view.dispatch({ effects: this.lock.reconfigure(lib.EditorState.readOnly.of(isLocked)) });
  }

  /** Where a line of the text that was checked has got to. */
  private rangeOf(checked: string, number: number): { from: number; to: number } {
    const old = lib.Text.of(checked.split("\n"));
    const line = old.line(Math.max(1, Math.min(number, old.lines)));
    const changes = changesBetween(checked, this.text);
    const from = changes.mapPos(line.to - line.text.trimStart().length, 1);
    return { from, to: Math.max(from, changes.mapPos(line.to, -1)) };
  }

  /** Puts the first line that has this text at the top. */
  scrollTo(text: string): void {
    const at = this.text.indexOf(text);
    if (at >= 0)
      this.view.dispatch({
        selection: { anchor: at },
        effects: lib.EditorView.scrollIntoView(at, { y: "start", yMargin: 110 }),
      });
  }

  goTo(checked: string, line: number): void {
    const { from } = this.rangeOf(checked, line);
    this.view.dispatch({
      selection: { anchor: from },
      effects: lib.EditorView.scrollIntoView(from, { y: "center" }),
    });
    this.view.focus();
  }

  mark(file: string, checked: string, findings: Finding[], explain: (index: number) => void): void {
    const key = JSON.stringify([checked, findings]);
    if (key === this.marked) return;
    this.marked = key;
    const marks = findings.flatMap((finding, index) =>
      [finding, ...finding.related]
        .filter((place) => place.file === file && place.line > 0)
        .map((place): lib.Diagnostic => ({
          ...this.rangeOf(checked, place.line),
          severity: place !== finding ? "info" : finding.severity === "error" ? "error" : "warning",
          source: finding.code,
          message: finding.message.replaceAll("`", ""),
          actions: [{ name: "Explain", apply: () => explain(index) }],
        })),
    );
    this.view.dispatch(lib.setDiagnostics(this.view.state, marks));
  }
}
