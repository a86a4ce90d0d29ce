import { createSession } from "aesel";

const site = process.env.AESEL_SITE ?? "http://127.0.0.1:8771";
const session = await createSession({ site, token: process.env.AESEL_TOKEN });
await session.ready;
await session.ask(process.argv[2] ?? "Slow waves at night");
await session.publish();
console.log(session.state().publication.url);
await session.dispose();
