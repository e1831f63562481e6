import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { pass, signIn } from "../api/client.ts";
import { useStore } from "../api/store.ts";
import { Failure } from "../parts/states.tsx";
import { Frame } from "./frame.tsx";
import { route } from "./routes.ts";

/** Takes the code of a `pawl ui` link out of the address bar and the history, and returns it. */
function takeCode(): string | null {
  const [, code = null] = /^#code=(.*)/.exec(location.hash) ?? [];
  if (code !== null) history.replaceState(null, "", location.pathname);
  return code;
}

export function App(): VNode | null {
  const isSignedIn = useStore(pass) !== null;
  const [code, setCode] = useState(takeCode);
  const [error, setError] = useState<unknown>();

  // A link may also be pasted into a tab that is already open.
  useEffect(() => route.follow(() => setCode(takeCode())), []);
  useEffect(() => {
    if (code === null) return;
    void signIn(code)
      .then(() => setError(undefined), setError)
      .finally(() => setCode(null));
  }, [code]);

  if (code !== null) return null;
  if (isSignedIn) return <Frame />;
  return (
    <main class="signed-out">
      <img src="icon.svg" alt="" width="40" height="40" />
      <h1>Sign in from your terminal</h1>
      <p>
        Run <code>pawl ui</code> in your repository. It opens this page with a link that works once.
      </p>
      {error !== undefined && <Failure error={error} />}
    </main>
  );
}
