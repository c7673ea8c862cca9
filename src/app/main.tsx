import { createRoot } from "react-dom/client";
import { createApi } from "./script-api";
import { start } from "./start";
import { attempt } from "../editor/tasks";
import { App } from "./App";

const ready = start();
attempt(ready);
window.mien = createApi(ready);
createRoot(document.getElementById("root") ?? document.body).render(<App ready={ready} />);
