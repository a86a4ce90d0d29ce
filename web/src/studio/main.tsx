// The studio's entry, in a browser or in an app's web view.
import { siteSettings } from "./site-settings.ts";
import { startStudio } from "./start.tsx";

const { site, issuer, signIn } = siteSettings();

// Some browsers are WebKit views with handlers of their own, so it is this one that marks a host.
if (window.webkit?.messageHandlers?.aesel) {
  void import("../webkit/index.ts").then(({ joinHost }) => joinHost(startStudio, { site, issuer }));
} else {
  startStudio({ site, issuer, connect: signIn });
}
