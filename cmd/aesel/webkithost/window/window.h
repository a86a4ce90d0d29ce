// What Go asks of GTK. Only window_soon may be called off the main thread.
// A uintptr_t is a cgo handle, which C hands back untouched.
#include <stdint.h>
#include <stdlib.h>

typedef struct {
  char *scheme, *address, *data_dir;
  char *page_script, *relay_script;
  char *runtime_address, *runtime_script; // the address is empty when there is no second view
  int automated;
} WindowOptions;

enum { VIEW_STUDIO, VIEW_RUNTIME };

int window_run(WindowOptions options); // 0 when there is no display
void window_quit(void);
void window_soon(uintptr_t work);

void view_call(int view, char *body, char *argument, uintptr_t done);
void runtime_snapshot(uintptr_t done);
void runtime_mute(int muted);

void message_answer(void *message, char *json);
void request_answer(void *request, int status, char *type, char *policy, void *content, size_t length);

const char *user_data_dir(void);
const char *user_downloads_dir(void);
