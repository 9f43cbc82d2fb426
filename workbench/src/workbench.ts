// Shows the page that the address names, after its #.
import { fill, html, messageOf, prose } from "./dom";
import { showTrouble, type Stage } from "./page";
import { exercisePage } from "./pages/exercise";
import { homePage } from "./pages/home";
import { playgroundPage } from "./pages/playground";
import { quizPage } from "./pages/quiz";
import { readingPage } from "./pages/reading";
import { call, Unreachable } from "./server";

const PAGES = new Map<string, (stage: Stage, address: string) => void | Promise<void>>([
  ["exercise", exercisePage],
  ["playground", playgroundPage],
  ["quiz", quizPage],
  ["read", readingPage],
]);

let leaving = new AbortController();
let visits = 0;

async function visit(root: HTMLElement): Promise<void> {
  const number = ++visits;
  try {
    // The old page stays until the server has answered, so no editor vanishes with the server.
    const course = await call("course", {});
    if (number !== visits) return;
    leaving.abort();
    leaving = new AbortController();
    showTrouble();
    fill(root).className = "";
    root.scrollTop = 0;
    root.focus();
    const [, name = "", ...rest] = decodeURIComponent(location.hash).split("/");
    await (PAGES.get(name) ?? homePage)({ course, root, signal: leaving.signal }, rest.join("/"));
  } catch (error) {
    if (number !== visits) return;
    const advice =
      error instanceof Unreachable
        ? " Start `cltutor serve` again, and open the address that it prints. "
        : " ";
    showTrouble(...prose(messageOf(error) + advice), html("a", { href: "#/" }, "To the course"));
  }
}

const root = document.getElementById("page");
if (root) {
  addEventListener("hashchange", () => void visit(root));
  void visit(root);
}
