export { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
export {
  bracketMatching,
  indentOnInput,
  StreamLanguage,
  syntaxHighlighting,
} from "@codemirror/language";
export { clike } from "@codemirror/legacy-modes/mode/clike";
export { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
export type { Diagnostic } from "@codemirror/lint";
export { diff, unifiedMergeView } from "@codemirror/merge";
export { searchKeymap } from "@codemirror/search";
export { Annotation, ChangeSet, Compartment, EditorState, Text } from "@codemirror/state";
export { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
export { classHighlighter, highlightCode } from "@lezer/highlight";
export { default as DOMPurify } from "dompurify";
export { default as MarkdownIt } from "markdown-it";
