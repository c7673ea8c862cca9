// What the user is told: tasks under way, and one message at a time.
import { omit } from "es-toolkit";
import { createStore } from "zustand/vanilla";
import { isDownloadFailure } from "../base/download";

export interface Task {
  label: string;
  /** From 0 to 1, where it can be known. */
  done?: number;
  cancel?: () => void;
}

export interface Message {
  kind: "error" | "notice";
  text: string;
  retry?: () => void;
  /** Goes away by itself. Only for what the user may safely miss. */
  fleeting?: boolean;
  /** Tells of a state that goes on, so a later success does not clear it. */
  lasting?: boolean;
}

export interface StatusState {
  /** By the lane that each runs in. */
  tasks: Partial<Record<string, Task>>;
  message?: Message;
}

export interface TaskContext {
  signal: AbortSignal;
  /** Also throws if the task has been cancelled. */
  progress(label: string, done?: number): void;
}

export const isCancelled = (error: unknown): boolean => error instanceof DOMException && error.name === "AbortError";

export function createStatus() {
  const store = createStore<StatusState>(() => ({ tasks: {} }));
  const running = new Map<string, AbortController>();

  const cancel = (lane: string): void => running.get(lane)?.abort(new DOMException("Cancelled.", "AbortError"));

  /** With an argument, only if that is still the message on show. */
  function dismiss(message = store.getState().message): void {
    if (message && message === store.getState().message) store.setState({ message: undefined });
  }

  function report(error: unknown, more: Pick<Message, "retry" | "lasting"> = {}): Message | undefined {
    if (isCancelled(error)) return undefined;
    const message: Message = { kind: "error", text: error instanceof Error ? error.message : String(error), ...more };
    store.setState({ message });
    return message;
  }

  /** Call it as an action begins, and its result once that has succeeded: an error from before is then out of date. */
  function expectSuccess(): () => void {
    const { message } = store.getState();
    return () => message?.kind === "error" && !message.lasting && dismiss(message);
  }

  /** Runs all that one request of the user's asks. A failure is shown and rejects, and Try again repeats all of it. */
  async function perform<T>(action: () => T | Promise<T>): Promise<T> {
    const succeed = expectSuccess();
    try {
      const result = await action();
      succeed();
      return result;
    } catch (error) {
      report(error, isDownloadFailure(error) ? { retry: () => attempt(action) } : {});
      throw error;
    }
  }

  /** `perform`, where nobody waits for the outcome. */
  const attempt = (action: () => unknown): void => void perform(action).catch(() => undefined);

  /** Runs work that the user can watch and cancel. A newer task in the same lane cancels the older. */
  async function runTask<T>(lane: string, work: (task: TaskContext) => Promise<T>): Promise<T> {
    running.get(lane)?.abort(new DOMException("A newer request took its place.", "AbortError"));
    const controller = new AbortController();
    const { signal } = controller;
    running.set(lane, controller);
    const show = (label?: string, done?: number): void => {
      if (running.get(lane) !== controller) return;
      store.setState(({ tasks }) => ({
        tasks: label ? { ...tasks, [lane]: { label, done, cancel: () => cancel(lane) } } : omit(tasks, [lane]),
      }));
    };
    const aborted = new Promise<never>((_, reject) =>
      signal.addEventListener("abort", () => reject(signal.reason as Error)),
    );
    const progress: TaskContext["progress"] = (label, done) => {
      signal.throwIfAborted();
      show(label, done);
    };
    try {
      return await Promise.race([aborted, work({ signal, progress })]);
    } finally {
      show();
      if (running.get(lane) === controller) running.delete(lane);
    }
  }

  return {
    store,
    /** Never takes the place of a message that waits for its retry. */
    notify(text: string, fleeting = false): void {
      if (text && !store.getState().message?.retry) store.setState({ message: { kind: "notice", text, fleeting } });
    },
    dismiss,
    report,
    expectSuccess,
    perform,
    attempt,
    runTask,
    cancel,
    cancelAll: (): void => [...running.keys()].forEach(cancel),
  };
}

export type EditorStatus = ReturnType<typeof createStatus>;
