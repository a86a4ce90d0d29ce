// Which server the studio talks to. Deployed apart from it, the page says so in <meta> tags.

const tag = (name: string) => document.querySelector<HTMLMetaElement>(`meta[name=aesel-${name}]`);
const setting = (name: string) => tag(name)?.content.trim() || undefined;
const address = (name: string) => setting(name)?.replace(/\/+$/, "");

export function siteSettings() {
  const site = address("site") ?? location.origin;
  const issuer = address("issuer");
  const clientId = setting("client-id");

  async function signIn() {
    if (tag("site") && !setting("site"))
      throw new Error("Set aesel-site in index.html to the server's address.");
    if (!issuer !== !clientId)
      throw new Error("Set aesel-issuer and aesel-client-id in index.html together.");
    const auth = issuer && clientId ? { domain: issuer, clientId, audience: setting("audience") } : undefined;
    return (await import("../signin/index.ts")).startSignIn(site, auth);
  }

  return { site, issuer, signIn };
}
