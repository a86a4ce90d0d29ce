// Sign-in through a window of its own, for a studio that is framed (issuers refuse to be) or that
// has no storage to come back to.

const popupName = "aesel-sign-in";

export const isFramed = (): boolean => window.top !== window;

/** Call this straight from a click, before any await, or the browser blocks it. */
export const openPopup = (): Window | null => window.open("", popupName, "popup,width=480,height=640");

/** Gives the address at which the issuer sent the popup back, or null if it was closed first. */
export function runPopup(popup: Window, url: string): Promise<string | null> {
  popup.location.href = url;
  return new Promise((resolve) => {
    const finish = (address: string | null) => {
      clearInterval(watch);
      removeEventListener("message", hear);
      popup.close();
      resolve(address);
    };
    const hear = (event: MessageEvent) => {
      if (event.source === popup && event.origin === location.origin) finish(String(event.data));
    };
    const watch = setInterval(() => popup.closed && finish(null), 500);
    addEventListener("message", hear);
  });
}

/** In the popup, hands the issuer's answer to the studio that opened it. */
export function answerOpener(): boolean {
  if (window.name !== popupName || !window.opener) return false;
  window.opener.postMessage(location.href, location.origin);
  return true;
}
