// The services that alerts can go to: what each asks for, and the Apprise URL that this makes.

const query = (parts) =>
  Object.entries(parts)
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${encodeURIComponent(value)}`)
    .join("&");

/** An http or https address under Apprise's `scheme`, which gets an s for TLS. */
function under(scheme, address, extra = {}) {
  const { protocol, username, password, host, pathname, searchParams } = new URL(address);
  const user = username && `${username}${password && `:${password}`}@`;
  // Apprise passes on the parameters that have a minus before them, and takes the others for its own.
  const passed = Object.fromEntries([...searchParams].map(([name, value]) => [`-${encodeURIComponent(name)}`, value]));
  const rest = query({ ...passed, ...extra });
  return `${scheme}${protocol === "https:" ? "s" : ""}://${user}${host}${pathname}${rest && `?${rest}`}`;
}

function mail({ to, server, security, user, password, from }) {
  const sender = from || (user.includes("@") ? user : to);
  const rest = query({ smtp: server.replace(/:\d+$/, ""), mode: security, user, pass: password, from: sender, to });
  return `${security === "insecure" ? "mailto" : "mailtos"}://${server}?${rest}`;
}

const address = (label, placeholder, pattern = "https?://.+") => ({
  url: { label, type: "url", pattern, placeholder },
});

/** A field has its `label`, and maybe a `hint` or `options`. The rest are its input's attributes. */
export const SERVICES = {
  Mail: {
    scheme: "mailto",
    help: "Your mail provider lists these under SMTP. Gmail, iCloud and Fastmail want an app password, not your own.",
    fields: {
      to: { label: "Send to", type: "email", placeholder: "you@example.com" },
      server: {
        label: "Mail server",
        placeholder: "smtp.example.com",
        pattern: String.raw`[\w.\-]+(:\d+)?`,
        hint: "Add :PORT if it is not the usual one.",
      },
      security: {
        label: "Security",
        options: { starttls: "STARTTLS (port 587)", ssl: "TLS (port 465)", insecure: "None (port 25)" },
      },
      from: { label: "Sender", type: "email", required: false, hint: "If it is not your user name." },
      user: { label: "User name", required: false },
      password: { label: "Password", type: "password", required: false, autocomplete: "new-password" },
    },
    url: mail,
  },
  Slack: {
    scheme: "slack",
    help: "In a Slack app's settings, turn on Incoming Webhooks, add one for your channel, and copy its URL.",
    fields: address(
      "Webhook URL",
      "https://hooks.slack.com/services/…",
      String.raw`https://hooks\.slack(-gov)?\.com/.+`,
    ),
    url: ({ url }) => url,
  },
  Discord: {
    scheme: "discord",
    help: "In the channel's settings, open Integrations, then Webhooks. Make one, and copy its URL.",
    fields: address(
      "Webhook URL",
      "https://discord.com/api/webhooks/…",
      String.raw`https://discord(app)?\.com/api/webhooks/.+`,
    ),
    url: ({ url }) => url,
  },
  Telegram: {
    scheme: "tgram",
    help: "@BotFather makes a bot, and gives its token. Write to the bot once, so that it may write to you.",
    fields: {
      token: { label: "Bot token", type: "password", autocomplete: "new-password", placeholder: "123456789:AAE…" },
      chat: { label: "Chat ID", placeholder: "12345678", hint: "A number, or a channel's @name." },
    },
    url: ({ token, chat }) => `tgram://${token}/${encodeURIComponent(chat)}`,
  },
  ntfy: {
    scheme: "ntfy",
    help: "Subscribe to a topic in the ntfy app. Anyone who knows its name can read it, so make that hard to guess.",
    fields: address("Topic's address", "https://ntfy.sh/my-topic"),
    url: ({ url }) => under("ntfy", url, { mode: "private" }),
  },
  Webhook: {
    scheme: "json",
    help: "Each alert is a POST of JSON with its `title`, `message` and `type`.",
    fields: address("Address", "https://example.com/hook"),
    url: ({ url }) => under("json", url),
  },
  "Another service": {
    help: "Teams, Matrix, Pushover and many more have an Apprise URL. appriseit.com/services has the form of each.",
    fields: { url: { label: "Apprise URL", placeholder: "pover://USER@TOKEN" } },
    url: ({ url }) => url,
    name: "",
  },
};

/** The service of a stored receiver, of whose URL only the scheme is known. */
export const serviceOf = (url) =>
  Object.keys(SERVICES).find((name) => url.startsWith(SERVICES[name].scheme ?? ""));
