// A real OpenID provider on loopback, whose paths are not Auth0's.
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

export const clientId = "studio";

const loginForm = `<!doctype html><form method="post"><label>Email <input name="email"></label><button>Continue</button></form>`;

/** With an `audience`, access tokens are JWTs that userinfo refuses; without, they are opaque. */
function configuration({ site, audience, unverified, redirects }) {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  return {
    jwks: { keys: [privateKey.export({ format: "jwk" })] },
    cookies: { keys: ["for tests"] },
    clients: [
      {
        client_id: clientId,
        token_endpoint_auth_method: "none",
        grant_types: ["authorization_code", "refresh_token"],
        redirect_uris: [`${site}/`, ...redirects],
        post_logout_redirect_uris: [`${site}/`],
      },
    ],
    claims: { email: ["email", "email_verified"], profile: ["name"] },
    findAccount: (_, email) => ({
      accountId: email,
      claims: () => ({ sub: email, email, email_verified: !unverified.has(email) }),
    }),
    ttl: {
      AccessToken: 3600,
      IdToken: 3600,
      RefreshToken: 3600,
      Grant: 3600,
      Session: 3600,
      Interaction: 600,
    },
    features: {
      devInteractions: { enabled: false },
      revocation: { enabled: true },
      rpInitiatedLogout: {
        logoutSource(context, form) {
          context.body = `<!doctype html>${form}<button form="op.logoutForm" name="logout" value="yes">Leave</button>`;
        },
      },
      resourceIndicators: {
        enabled: Boolean(audience),
        getResourceServerInfo: () => ({ scope: "", audience, accessTokenFormat: "jwt" }),
      },
    },
  };
}

/** Signs in whichever address is typed, and consents to all that was asked. */
async function interact(provider, request, response) {
  if (request.method === "GET")
    return response.writeHead(200, { "content-type": "text/html" }).end(loginForm);
  const accountId = new URLSearchParams(await text(request)).get("email");
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId, clientId });
  grant.addOIDCScope(params.scope);
  await provider.interactionFinished(request, response, {
    login: { accountId },
    consent: { grantId: await grant.save() },
  });
}

/** It answers 503 until `serve(site)` has registered the studio, and whenever `away` is set. */
export async function startProvider({ audience, redirects = [] } = {}) {
  let answer;
  const server = createServer((request, response) => {
    if (self.away) response.writeHead(503).end();
    else answer(request, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const self = {
    url: `http://127.0.0.1:${server.address().port}`,
    away: true,
    unverified: new Set(),
    revoked: 0,
    serve(site) {
      const provider = new Provider(
        self.url,
        configuration({ site, audience, redirects, unverified: self.unverified }),
      );
      provider.on("grant.revoked", () => self.revoked++);
      const standard = provider.callback();
      answer = (request, response) =>
        request.url.startsWith("/interaction/")
          ? interact(provider, request, response)
          : standard(request, response);
      self.away = false;
    },
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
  return self;
}
