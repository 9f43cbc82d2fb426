// Text that is not saved yet. It is in the browser's storage after each keystroke, where a reload,
// another tab and the next server on this port find it.

export interface Draft<Content> {
  content: Content;
  /** When the user last changed it, so that no tab takes an older text over its own. */
  changedAt: number;
}

function keyOf(names: string[]): string {
  // Users of one hub share an origin, and differ in the path before the token.
  return JSON.stringify(["cltutor", location.pathname.replace(/[\w-]{24,}\/$/, ""), ...names]);
}

/** The last name of each draft whose other names are these. */
export function draftsBelow(names: string[]): string[] {
  const start = `${keyOf(names).slice(0, -1)},`;
  try {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(start))
      .map((key) => (JSON.parse(key) as string[]).at(-1) ?? "");
  } catch {
    return [];
  }
}

export class DraftStore<Content> {
  private readonly key: string;
  private last?: Draft<Content>;
  /** The storage is full or turned off. */
  hasFailed = false;

  /** `adopt` is called when another tab has changed the draft. */
  constructor(names: string[], signal: AbortSignal, adopt: (content: Content) => void) {
    this.key = keyOf(names);
    this.last = this.read();
    const catchUp = () => {
      const stored = this.read();
      if (!stored || (this.last && stored.changedAt < this.last.changedAt)) return this.write();
      if (JSON.stringify(stored) === JSON.stringify(this.last)) return;
      this.last = stored;
      adopt(stored.content);
    };
    addEventListener("storage", (event) => (event.key ?? this.key) === this.key && catchUp(), {
      signal,
    });
    addEventListener("focus", catchUp, { signal });
  }

  get content(): Content | undefined {
    return this.last?.content;
  }

  put(content: Content, isByUser = true): void {
    const before = this.last?.changedAt ?? 0;
    this.last = { content, changedAt: isByUser ? Math.max(Date.now(), before + 1) : before };
    if (isByUser || (this.read()?.changedAt ?? 0) <= before) this.write();
  }

  private read(): Draft<Content> | undefined {
    try {
      return (
        (JSON.parse(localStorage.getItem(this.key) ?? "null") as Draft<Content> | null) ?? undefined
      );
    } catch {
      return undefined;
    }
  }

  private write(): void {
    try {
      if (this.last) localStorage.setItem(this.key, JSON.stringify(this.last));
      this.hasFailed = false;
    } catch {
      this.hasFailed = true;
    }
  }
}
