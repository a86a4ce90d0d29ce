export async function fetchPublic(path: string): Promise<Response> {
  const response = await fetch(path).catch(() => {
    throw new Error("The server is not answering. Reload to try again.");
  });
  if (response.status === 404) throw new Error("This is no longer published.");
  if (!response.ok) throw new Error(`The server answered ${response.status}. Reload to try again.`);
  return response;
}
