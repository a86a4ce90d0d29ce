// Stands in for Aesthetic Computer: its routes and no others, with an issuer and an object store at
// origins of their own. It signs in whoever comes, as @ada.
import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

export const clientId = "static-studio";
export const callCost = 400;
const user = { sub: "auth0|ada", email: "ada@example.org", email_verified: true };
const allowance = 200_000;

const json = (value, status = 200) => Response.json(value, { status });
const encoded = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");

/** `route` gives a Response, or nothing for a path that it lacks. That 404 has no CORS headers. */
async function serve(t, unknown, route) {
  const server = createServer(async (request, response) => {
    const { method, headers } = request;
    const url = new URL(request.url, "http://host");
    const cors = {
      "access-control-allow-origin": "*",
      "access-control-allow-methods": "GET, POST, PUT",
      "access-control-allow-headers":
        "authorization, auth0-client, content-type, content-disposition, x-amz-acl",
    };
    if (method === "OPTIONS") return response.writeHead(204, cors).end();
    const answer = await route(`${method} ${decodeURIComponent(url.pathname)}`, {
      query: url.searchParams,
      headers,
      body: await text(request),
    });
    if (!answer) {
      unknown.add(`${method} ${url.pathname}`);
      return response.writeHead(404).end();
    }
    response.writeHead(answer.status, { ...cors, ...Object.fromEntries(answer.headers) });
    for await (const chunk of answer.body ?? []) response.write(chunk);
    response.end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** `unknown` lists the requests for routes that AC does not have. */
export async function startACSite(t, model) {
  const unknown = new Set();
  const token = randomUUID();
  const signedIn = ({ authorization }) => authorization === `Bearer ${token}`;
  const objects = new Map();
  let asked;
  let used = 0;

  function grant(form) {
    const challenge = createHash("sha256").update(form.get("code_verifier")).digest("base64url");
    if (challenge !== asked.get("code_challenge")) return json({ error: "invalid_grant" }, 400);
    const iat = Math.floor(Date.now() / 1000);
    const claims = {
      ...user,
      iss: `${issuer}/`,
      aud: clientId,
      nonce: asked.get("nonce"),
      iat,
      exp: iat + 3600,
    };
    const id_token = `${encoded({ alg: "RS256" })}.${encoded(claims)}.unsigned`;
    return json({ access_token: token, id_token, refresh_token: randomUUID(), expires_in: 3600 });
  }

  const issuer = await serve(t, unknown, (route, { query, headers, body }) => {
    if (route === "GET /authorize" && query.get("client_id") === clientId) {
      asked = query;
      const answer = new URLSearchParams({ code: "once", state: query.get("state") });
      return Response.redirect(`${query.get("redirect_uri")}?${answer}`);
    }
    if (route === "POST /oauth/token") return grant(new URLSearchParams(body));
    if (route === "GET /userinfo") return signedIn(headers) ? json(user) : json({}, 401);
  });

  const store = await serve(t, unknown, (route, { headers, body }) => {
    const [method, path] = route.split(" ");
    if (method === "GET") return new Response(objects.get(path), { status: objects.has(path) ? 200 : 403 });
    if (headers.authorization || headers["x-amz-acl"] !== "public-read") return json({}, 403);
    objects.set(path, body);
    return new Response();
  });

  const url = await serve(t, unknown, async (route, { query, headers, body }) => {
    const [, published] = route.match(/^GET \/media\/@ada\/piece\/(.+)$/) ?? [];
    const [, upload] = route.match(/^GET \/presigned-upload-url\/mjs\/piece-(.+)\/user$/) ?? [];
    if (published) return Response.redirect(`${store}/${published}`);
    if (route === "GET /handle" && query.get("for") === user.sub) return json({ handle: "ada" });
    if (!signedIn(headers)) return;
    if (upload) return json({ uploadURL: `${store}/${upload}` });
    if (route === "GET /api/easel-credits") {
      const free = { remaining: allowance - used, used, limit: allowance, resetsAt: "2030-01-01T00:00:00Z" };
      return json({ handle: "@ada", unit: "braincells", ...free, purchased: 0, offer: null });
    }
    if (route === "POST /api/easel-inference") {
      used += callCost;
      const reply = await fetch(`${model.url}/v1/messages`, { method: "POST", body });
      return new Response(reply.body, { headers: { "content-type": "text/event-stream" } });
    }
  });

  return { url, issuer, objects, unknown };
}
