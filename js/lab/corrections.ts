// A notebook saved in the browser hides the site's for good, so corrections have to be brought in.

import type { App, Contents, NotebookFile } from "./jupyterlab";

const DRILL_RECORD = "application/vnd.seabattle.drill+json";

/** Updates each untouched copy, and puts the new edition beside each edited one. */
export async function bringInCorrections(app: App): Promise<void> {
  const { contents, serverSettings } = app.serviceManager;
  const fromSite = async (path: string) => {
    const address = serverSettings.baseUrl + path.split("/").map(encodeURIComponent).join("/");
    return (await fetch(address, { cache: "reload" })).json();
  };
  const editions: Record<string, string> = await fromSite("seabattle/editions.json");
  const update = async ([path, edition]: [string, string]): Promise<void> => {
    const place = await placeFor(contents, path, edition);
    if (!place) return;
    await contents.save(place, {
      type: "notebook",
      format: "json",
      content: await fromSite(`files/${path}`),
    });
    if (place === path) return;
    const open = { label: "Open the new edition", commandId: "docmanager:open", args: { path: place } };
    await app.commands.execute("apputils:notify", {
      message: `${path} has been corrected. Your work is kept, and the new edition is beside it.`,
      type: "info",
      options: { autoClose: false, actions: [open] },
    });
  };
  await Promise.all(Object.entries(editions).map((each) => update(each).catch(console.error)));
}

/** Where this edition should be written: over no work, and nowhere if the visitor has it already. */
async function placeFor(contents: Contents, path: string, edition: string): Promise<string | null> {
  for (let tries = 0; ; tries++) {
    const place = tries ? path.replace(/\.ipynb$/, ` (new${tries > 1 ? ` ${tries}` : ""}).ipynb`) : path;
    const copy = await browsersCopy(contents, place);
    if (!copy) return tries ? place : null;
    const [madeFrom, now] = [copy.metadata.seabattle_edition, editionOf(copy)];
    if (madeFrom === edition || now === edition) return null;
    if (madeFrom === now && !holdsDrillAnswers(copy)) return place;
  }
}

function holdsDrillAnswers({ cells }: NotebookFile): boolean {
  const records = cells.flatMap(({ outputs = [] }) => outputs.map(({ data }) => data?.[DRILL_RECORD]));
  return records.some((record) => (record as { answers?: unknown[] } | undefined)?.answers?.length);
}

async function browsersCopy(contents: Contents, path: string): Promise<NotebookFile | null> {
  // Only this tells the browser's copy from the site's, and it fetches nothing.
  const address = await contents.getDownloadUrl(path);
  if (!address.startsWith("blob:")) return null;
  URL.revokeObjectURL(address);
  return (await contents.get(path, { content: true, format: "json" })).content;
}

/** The same 64-bit FNV-1a as `_edition_of` in launch/site.py. A plain http page has no SHA. */
function editionOf({ cells }: NotebookFile): string {
  const texts = cells.map(({ source }) => [source].flat().join("")).filter((text) => text.trim());
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(texts.join("\0"))) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(16);
}
