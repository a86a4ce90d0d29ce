// Loaded on demand through this file, so that the bundle keeps only the export that is used.
export { Auth0Client } from "@auth0/auth0-spa-js";
