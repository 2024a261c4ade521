// Inviting a friend, and seeing whether they are there.
import { type Component, group, when } from "../component";
import { button, fill, html, set, show } from "../dom";
import type { Page } from "../page";
import { inBrowser } from "../state";
import type { GameSnapshot, Invite } from "../wire";
import { choice, field, Sheet, text, toggle } from "./controls";

const REACHES: Record<string, string> = { computer: "This computer only", network: "Local network" };

export function friendBadge(page: Page<GameSnapshot>): Component {
  const element = html("div", { class: "sb-friend", "aria-live": "polite" });
  return {
    element,
    draw() {
      const { friend } = page.state.match;
      show(element, friend);
      if (!friend) return;
      // With no word from the kernel, the last thing that it said may no longer be true.
      const note = page.stalled ? "connection lost" : friend.note;
      set(element, { "data-present": friend.present && !page.stalled });
      fill(element, [friend.name, note], () => [html("strong", {}, friend.name || "Your friend"), note]);
    },
  };
}

export function inviteSheet(page: Page<GameSnapshot>): Component {
  const link = () => page.state.match.host?.link;
  // A question, or a button that goes away, takes the focus and so folds the sheet. It opens again on the link.
  const invite = (details: Omit<Invite, "do"> = {}): void =>
    page.send({ do: "invite", ...details }, ({ refused }) => refused || sheet.open());

  const url = html("input", { readonly: true, "aria-label": "Link for your friend" });
  const copy = button("Copy", () => {
    url.select();
    // Without HTTPS there is no clipboard, and the link is left selected.
    void navigator.clipboard?.writeText(url.value).then(() => page.say("The link is copied."));
  });
  const address = group(html("div", "sb-link"), [url, copy], () => {
    if (url.value !== link()?.url) url.value = link()?.url ?? "";
  });
  const reach = choice("Who can reach the link", {
    options: () => Object.keys(REACHES),
    chosen: () => (link()?.network ? "network" : "computer"),
    choose: (value) => invite({ network: value === "network" }),
    nameOf: (value) => REACHES[value] ?? value,
  });
  const adapters = choice("Which network", {
    options: () => link()?.choices.map(({ host }) => host) ?? [],
    chosen: () => link()?.host,
    choose: (host) => invite({ host }),
    nameOf: (host) => `${host} · ${link()?.choices.find((each) => each.host === host)?.adapter}`,
    className: "sb-stacked",
  });
  const live = field(
    "Send this link to your friend",
    address,
    reach,
    when(() => (link()?.choices.length ?? 0) > 1, field("Which network is your friend on?", adapters)),
    text(html("p"), () => link()?.reach),
    toggle(
      "Allow heatmaps and tips for both",
      () => page.state.match.helpAllowed,
      (value) => page.send({ do: "aids", value }),
    ),
    html(
      "div",
      "sb-group",
      button("New link", () => invite({ renew: true })),
      button("Back to the computer", () => page.send({ do: "uninvite" })),
    ),
    "Each of these closes the old link, and so does changing who can reach it.",
  );
  const offer = html(
    "div",
    "sb-field",
    html("p", {}, "This starts a new game with your friend."),
    button("Make a link", () => invite(), "sb-primary"),
  );
  const sheet = new Sheet("Invite a friend", [when(() => !link(), offer), when(link, live)]);
  sheet.onOpen = () => {
    // A battle against the computer is not given up without asking.
    if (!link() && (page.state.match.friend || page.state.phase !== "battle")) page.send({ do: "invite" });
  };
  let joined = page.state.match.friend?.joined;
  const draw = (): void => {
    // The link has done its job, and a clock may now be running on the board that the sheet covers.
    const open = sheet.opener.getAttribute("aria-expanded") === "true";
    if (open && page.state.match.friend?.joined && !joined) sheet.close();
    joined = page.state.match.friend?.joined;
    sheet.draw();
  };
  // Nobody can connect to a kernel that is inside a browser.
  return when(() => !inBrowser(page.state), { element: sheet.element, draw });
}
