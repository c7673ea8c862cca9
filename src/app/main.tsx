import { createRoot } from "react-dom/client";
import { createStatus } from "../editor/status";
import { App } from "./App";
import { createScriptApi } from "./script-api";
import { openFirstWork, startPage } from "./start";

const status = createStatus();
const started = startPage(status);
const ready = started.then((page) => openFirstWork(page).then(() => page));
ready.catch(status.report);
window.mien = createScriptApi(ready);
createRoot(document.getElementById("root") ?? document.body).render(<App {...{ status, started, ready }} />);
