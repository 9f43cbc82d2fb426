// A lesson's practice questions, whose keys stay on the server until they are answered.
import { button, fill, html, labelled, messageOf, working } from "../dom";
import { rendered } from "../markdown";
import { setWhereabouts, type Stage } from "../page";
import { call } from "../server";

const VERDICTS = { right: "✓ Right.", wrong: "✗ Wrong.", blank: "Skipped." };

export async function quizPage(stage: Stage, address: string): Promise<void> {
  const { course, root, signal } = stage;
  const [lesson = "", given] = address.split("/");
  const fresh = () => `#/quiz/${lesson}/${Math.floor(Math.random() * 1e6)}`;
  // With the seed in the address, a reload brings the same questions.
  if (given === undefined) return location.replace(fresh());
  const seed = Number(given);
  const title = `Quiz: ${course.lessons.find((each) => each.id === lesson)?.title ?? lesson}`;
  setWhereabouts(title);
  fill(root, html("article", { class: "reading" }, working("Simulating the questions")));
  const questions = await call("questions", { lesson, seed }, signal);
  const score = html("p", { class: "score", role: "status" });
  const results: boolean[] = [];

  const forms = questions.map(({ title, text }, question) => {
    const answer = html("input", { autocomplete: "off" });
    const submit = html("button", {}, "Answer");
    const reply = html("div", { role: "status", class: "reply" });
    const mark = async () => {
      const {
        result,
        why,
        key,
        worked = "",
      } = await call("mark", { lesson, seed, question, answer: answer.value });
      if (result === "unreadable") return void fill(reply, `That cannot be marked: ${why}.`);
      answer.readOnly = submit.disabled = true;
      results.push(result === "right");
      fill(
        reply,
        html(
          "p",
          {},
          html("strong", { class: result }, VERDICTS[result]),
          ` The answer is ${key}.`,
        ),
        rendered(worked, "", course),
      );
      score.textContent = `${results.filter(Boolean).length} of ${results.length} right.`;
    };
    const onsubmit = (event: Event) => {
      event.preventDefault();
      if (!submit.disabled) mark().catch((error) => fill(reply, messageOf(error)));
    };
    return html(
      "form",
      { class: "question", onsubmit },
      html("h2", {}, `${question + 1}. ${title}`),
      rendered(text, "", course),
      labelled("Your answer", answer),
      " ",
      submit,
      reply,
    );
  });
  fill(
    root,
    html(
      "article",
      { class: "reading" },
      html("h1", {}, title),
      ...forms,
      score,
      button("New questions", () => location.assign(fresh())),
    ),
  );
}
