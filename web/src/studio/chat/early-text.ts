// What is typed before a notebook is open. It has to outlive the redirects of signing in.
const key = "aesel.early-text";

// Where the browser denies storage, the text is still in its field.
export const earlyText = {
  read(): string {
    try {
      return sessionStorage.getItem(key) ?? "";
    } catch {
      return "";
    }
  },
  keep(text: string): void {
    try {
      if (text) sessionStorage.setItem(key, text);
      else sessionStorage.removeItem(key);
    } catch {}
  },
};
