import type { MockGitHub } from "./index.ts";
import { type Answer, invalid, NOT_FOUND, REPOSITORY, type Route } from "./route.ts";

const LONGEST_BODY = 65_536;

/** Each method is what a person does on the site, and the routes call the same. */
export class Issues {
  rows = [];
  /** How long a new issue or comment is missing from lists. */
  lagMs = 0;
  readonly #github: MockGitHub;

  constructor(github: MockGitHub) {
    this.#github = github;
  }

  get(number: number | string) {
    return this.rows[Number(number) - 1];
  }

  /** Labels here are set whoever the author is, as an issue template does. */
  open(login: string, { title = "An issue", body = "", labels = [] as string[], ...others } = {}) {
    const number = this.rows.length + 1;
    const issue = {
      ...this.#writtenBy(login, body),
      id: 9000 + number,
      number,
      title,
      html_url: `https://github.invalid/${REPOSITORY}/issues/${number}`,
      repository_url: `${this.#github.url}/repos/${REPOSITORY}`,
      labels: [],
      state: "open",
      state_reason: null,
      closed_at: null,
      ...others,
    };
    // What the issue's own document does not hold.
    Object.defineProperty(issue, "more", { value: { comments: [], events: [], edit: null, parent: null } });
    this.rows.push(issue);
    this.label(login, number, ...labels);
    return issue;
  }

  comment(login: string, number: number | string, body: string) {
    const { comments } = this.#touch(number).more;
    comments.push({ id: Number(number) * 1000 + comments.length, ...this.#writtenBy(login, body) });
    return comments.at(-1);
  }

  label(login: string, number: number | string, ...names: string[]) {
    for (const name of names.filter((each) => !this.#has(this.get(number), each))) {
      this.get(number).labels.push({ name });
      this.#note(login, number, { event: "labeled", label: { name } });
    }
  }

  unlabel(login: string, number: number | string, name: string) {
    const issue = this.get(number);
    issue.labels = issue.labels.filter((label) => label.name.toLowerCase() !== name.toLowerCase());
    this.#note(login, number, { event: "unlabeled", label: { name } });
  }

  edit(login: string, number: number | string, body: string) {
    Object.assign(this.#touch(number), { body }).more.edit = {
      lastEditedAt: this.#github.stamp(),
      editor: { login },
    };
  }

  /** The reason is ignored unless the state changes. */
  setState(login: string, number: number | string, state: string, reason = "completed") {
    if (this.get(number).state === state) return;
    const closed_at = state === "closed" ? this.#github.stamp() : null;
    Object.assign(this.get(number), { state, state_reason: closed_at ? reason : "reopened", closed_at });
    this.#note(login, number, { event: closed_at ? "closed" : "reopened" });
  }

  routes: Route[] = [
    [/^GET \/issues$/, ({ query }) => [200, this.#list(query)]],
    [/^POST \/issues$/, ({ body }) => this.#create(body)],
    this.#about("GET", "", (issue) => [200, issue]),
    this.#about("PATCH", "", (issue, { state, state_reason, body }) => {
      if (body !== undefined) this.edit(this.#github.viewer, issue.number, body);
      this.setState(this.#github.viewer, issue.number, state, state_reason);
      return [200, issue];
    }),
    this.#about("GET", "/comments", ({ more }) => [
      200,
      more.comments.filter((each) => this.#isListed(each)),
    ]),
    this.#about("POST", "/comments", ({ number }, { body }) =>
      body.length > LONGEST_BODY
        ? invalid("Body is too long")
        : [201, this.comment(this.#github.viewer, number, body)],
    ),
    this.#about("GET", "/events", ({ more }) => [200, more.events]),
    this.#about("POST", "/labels", (issue, { labels }) => {
      this.label(this.#github.viewer, issue.number, ...labels);
      return [200, issue.labels];
    }),
    this.#about("DELETE", "/labels/([^/]+)", (issue, _, name) => {
      if (!this.#has(issue, name)) return [404, { message: "Label does not exist" }];
      this.unlabel(this.#github.viewer, issue.number, name);
      return [200, issue.labels];
    }),
    this.#about("GET", "/parent", ({ more }) => (more.parent ? [200, more.parent] : NOT_FOUND)),
    this.#about("GET", "/sub_issues", (issue) => [
      200,
      this.rows.filter(({ more }) => more.parent === issue),
    ]),
    this.#about("POST", "/sub_issues", (issue, { sub_issue_id }) => {
      // It takes the issue's id, which is not its number.
      const child = this.rows.find(({ id }) => id === sub_issue_id);
      if (child === undefined || child.more.parent) return invalid("Sub issue may only have one parent");
      child.more.parent = issue;
      return [201, issue];
    }),
    [
      /^POST \/graphql$/,
      ({ body }) => {
        const { owner, name, number } = body.variables;
        // A failed query is still a 200.
        if (
          `${owner}/${name}` !== REPOSITORY ||
          !/issue\(number: \$number\) \{ lastEditedAt editor \{ login \}/.test(body.query)
        )
          return [200, { data: null, errors: [{ type: "NOT_FOUND", message: "Could not resolve" }] }];
        const issue = this.get(number).more.edit ?? { lastEditedAt: null, editor: null };
        return [200, { data: { repository: { issue } } }];
      },
    ],
  ];

  #about(method: string, path: string, handle: (issue, body, part: string) => Answer): Route {
    const pattern = new RegExp(`^${method} /issues/(\\d+)${path}$`);
    return [
      pattern,
      ({ body }, number, part) => (this.get(number) ? handle(this.get(number), body, part) : NOT_FOUND),
    ];
  }

  /** Pull requests are among them. */
  #list({ state = "open", labels, since = "", direction = "desc" }: Record<string, string>) {
    const rows = this.rows.filter(
      (issue) =>
        (state === "all" || issue.state === state) &&
        (labels?.split(",") ?? []).every((name) => this.#has(issue, name)) &&
        issue.updated_at > since &&
        this.#isListed(issue),
    );
    return direction === "asc" ? rows : rows.reverse();
  }

  #create({ title, body, labels }): Answer {
    const { viewer, permissions } = this.#github;
    if (!title || body.length > LONGEST_BODY) return invalid("Title is missing or body is too long");
    // Without push access, labels are silently dropped.
    return [201, this.open(viewer, { title, body, labels: permissions[viewer] === "read" ? [] : labels })];
  }

  #writtenBy(login: string, body: string) {
    const association = login in this.#github.permissions ? "MEMBER" : "NONE";
    const at = this.#github.stamp();
    return {
      user: { login },
      author_association: association,
      body: body || null,
      created_at: at,
      updated_at: at,
    };
  }

  #isListed({ created_at }) {
    return this.lagMs === 0 || Date.parse(created_at) + this.lagMs <= this.#github.now();
  }

  #has({ labels }, name: string) {
    return labels.some((label) => label.name.toLowerCase() === name.toLowerCase());
  }

  #touch(number: number | string) {
    return Object.assign(this.get(number), { updated_at: this.#github.stamp() });
  }

  #note(login: string, number: number | string, event: object) {
    this.#touch(number).more.events.push({ ...event, actor: { login }, created_at: this.#github.stamp() });
  }
}
