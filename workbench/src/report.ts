// The viewer within an HTML report, which carries its recordings with it.
import { fill } from "./dom";
import type { Footage, Overview } from "./viewer/footage";
import { Viewer } from "./viewer/viewer";

const { overview, footages } = JSON.parse(
  document.getElementById("footage")?.textContent ?? "",
) as { overview: Overview; footages: Footage[] };
const viewer = new Viewer(
  overview,
  (wish) => Promise.resolve(footages["sight" in wish ? wish.sight : 0] as Footage),
  false,
);
const place = document.getElementById("viewer");
if (place) fill(place, viewer.element);
void viewer.start();
for (const link of document.querySelectorAll<HTMLElement>("[data-sight]")) {
  link.addEventListener("click", () => {
    void viewer.open({ sight: Number(link.dataset.sight) });
    setTimeout(() => viewer.element.focus({ preventScroll: true }));
  });
}
