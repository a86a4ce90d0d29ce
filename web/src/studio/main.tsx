// The studio in a browser: the issuer's own sign-in, and notebooks in localStorage.
import { startStudio } from "./start.tsx";

// A studio that is deployed apart from its server names it in <meta name="aesel-site">.
const site = document.querySelector<HTMLMetaElement>("meta[name=aesel-site]")?.content || location.origin;

startStudio({
  site,
  connect: async () => (await import("../signin/index.ts")).startSignIn(site),
});
