// Inviting a friend, and seeing whether they are there.
import { button, fill, html, set, show, write } from "../dom";
import type { Page } from "../page";
import type { TableState } from "../wire";
import { Choice, Sheet, Toggle } from "./controls";

const REACHES: Record<string, string> = { computer: "This computer only", network: "Local network" };

export class FriendBadge {
  readonly element = html("div", { class: "sb-friend", "aria-live": "polite" });

  draw({ friend, phase, theySent }: TableState): void {
    show(this.element, friend);
    if (!friend) return;
    const readiness = phase === "setup" ? "fleet placed" : "wants a rematch";
    const notes = [
      friend.present ? "connected" : "not connected",
      friend.ready && readiness,
      theySent && "orders sent",
    ];
    set(this.element, { "data-present": friend.present });
    fill(this.element, [friend.name, notes], () => [
      html("strong", {}, friend.name || "Your friend"),
      notes.filter(Boolean).join(", "),
    ]);
  }
}

export class InvitePanel {
  readonly sheet: Sheet;
  private readonly url = html("input", { readonly: true, "aria-label": "Link for your friend" });
  private readonly reach = html("p");
  private readonly network = new Choice(
    "Who can reach the link",
    (value) => this.page.send({ do: "invite", network: value === "network" }),
    (value) => REACHES[value] ?? value,
  );
  private readonly aids = new Toggle("Allow heatmaps and tips for both", (value) =>
    this.page.send({ do: "aids", value }),
  );
  private readonly make = button("Make a link", () => this.page.send({ do: "invite" }), "sb-primary");
  private readonly without = html(
    "div",
    "sb-field",
    html("p", {}, "This starts a new game with your friend."),
    this.make,
  );
  private readonly live: HTMLElement;

  constructor(private readonly page: Page<TableState>) {
    const copy = button("Copy", () => {
      this.url.select();
      // Without HTTPS there is no clipboard, and the link is left selected.
      void navigator.clipboard?.writeText(this.url.value).then(() => page.say("The link is copied."));
    });
    this.live = html(
      "div",
      "sb-field",
      html("strong", {}, "Send this link to your friend"),
      html("div", "sb-link", this.url, copy),
      this.network.element,
      this.reach,
      this.aids.element,
      html(
        "div",
        "sb-group",
        button("New link", () => page.send({ do: "invite" })),
        button("Back to the computer", () => page.send({ do: "uninvite" })),
      ),
      html("p", {}, "Each of these closes the old link, and so does changing who can reach it."),
    );
    this.sheet = new Sheet("Invite a friend", this.without, this.live);
    this.sheet.onOpen = () => {
      const { link, friend, phase } = page.state;
      // A battle against the computer is not given up without asking.
      if (!link && (friend || phase !== "battle")) page.send({ do: "invite" });
    };
  }

  draw(): void {
    const { link, friend } = this.page.state;
    show(this.live, link);
    show(this.without, !link);
    if (this.url.value !== link?.url) this.url.value = link?.url ?? "";
    write(this.reach, link?.reach ?? "");
    this.network.draw(Object.keys(REACHES), link?.network ? "network" : "computer");
    this.aids.draw(friend?.aids ?? false);
  }
}
