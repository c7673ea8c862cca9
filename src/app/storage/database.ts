import { attempt } from "es-toolkit";
import { createStore, promisifyRequest } from "idb-keyval";

export const database = createStore("mien-2", "saved");

/** Runs alone among all tabs' uses of the storage, so that none sees another's half done. */
export const exclusively = <T>(action: () => Promise<T>): Promise<T> =>
  navigator.locks.request("mien-storage", action) as Promise<T>;

/** All of them are stored, or none. */
export const putRows = (rows: [key: string, value: unknown][]): Promise<void> =>
  database("readwrite", async (store) => {
    try {
      // Awaited one by one: when a request fails, only that request knows why.
      for (const [key, value] of rows) await promisifyRequest(store.put(value, key));
    } catch (error) {
      // This throws if the failure has ended the transaction already.
      attempt(() => store.transaction.abort());
      throw error;
    }
    await promisifyRequest(store.transaction);
  });
