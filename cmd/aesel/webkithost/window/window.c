//go:build webkitgtk

// The window, its web views, and their signals. Each decision is passed on to Go.
#include <webkit2/webkit2.h>

#include "_cgo_export.h"

// The one native handler is in this script world, which no page's own script can reach.
#define HOST_WORLD "aesel-host"

static GtkHeaderBar *header;
static WebKitWebView *views[2];

typedef struct {
  WebKitScriptMessageReply *reply;
  JSCContext *context;
} Message;

static gboolean on_message(WebKitUserContentManager *manager, JSCValue *value, WebKitScriptMessageReply *reply) {
  Message *message = g_new(Message, 1);
  *message = (Message){webkit_script_message_reply_ref(reply), g_object_ref(jsc_value_get_context(value))};
  g_autofree char *json = jsc_value_to_string(value);
  goMessage(message, json);
  return TRUE;
}

void message_answer(void *pointer, char *json) {
  g_autofree Message *message = pointer;
  g_autoptr(JSCValue) value = jsc_value_new_string(message->context, json);
  webkit_script_message_reply_return_value(message->reply, value);
  webkit_script_message_reply_unref(message->reply);
  g_object_unref(message->context);
}

static void on_request(WebKitURISchemeRequest *request, gpointer unused) {
  goRequest(request, (char *)webkit_uri_scheme_request_get_uri(request));
}

void request_answer(void *request, int status, char *type, char *policy, void *content, size_t length) {
  g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_data(content, length, free);
  g_autoptr(WebKitURISchemeResponse) response = webkit_uri_scheme_response_new(stream, length);
  SoupMessageHeaders *headers = soup_message_headers_new(SOUP_MESSAGE_HEADERS_RESPONSE);
  soup_message_headers_append(headers, "Content-Type", type);
  soup_message_headers_append(headers, "Cache-Control", "no-store");
  if (*policy) soup_message_headers_append(headers, "Content-Security-Policy", policy);
  webkit_uri_scheme_response_set_status(response, status, NULL);
  webkit_uri_scheme_response_set_content_type(response, type);
  webkit_uri_scheme_response_set_http_headers(response, headers);
  webkit_uri_scheme_request_finish_with_response(request, response);
}

static gboolean on_policy(WebKitWebView *view, WebKitPolicyDecision *decision, WebKitPolicyDecisionType type) {
  if (type == WEBKIT_POLICY_DECISION_TYPE_RESPONSE) return FALSE;
  WebKitNavigationAction *action =
      webkit_navigation_policy_decision_get_navigation_action(WEBKIT_NAVIGATION_POLICY_DECISION(decision));
  if (goNavigate((char *)webkit_uri_request_get_uri(webkit_navigation_action_get_request(action)))) return FALSE;
  webkit_policy_decision_ignore(decision);
  return TRUE;
}

static gboolean on_destination(WebKitDownload *download, char *name) {
  g_autofree char *path = goDownload(name);
  g_autofree char *address = g_filename_to_uri(path, NULL, NULL);
  webkit_download_set_destination(download, address);
  g_object_set_data_full(G_OBJECT(download), "outcome", g_strconcat("Saved ", path, NULL), g_free);
  return TRUE;
}

static void on_download_failed(WebKitDownload *download, GError *error) {
  g_object_set_data_full(G_OBJECT(download), "outcome", g_strconcat("Not saved: ", error->message, NULL), g_free);
}

static void on_download_finished(WebKitDownload *download) {
  gtk_header_bar_set_subtitle(header, g_object_get_data(G_OBJECT(download), "outcome"));
}

static void on_download(WebKitWebContext *context, WebKitDownload *download) {
  g_signal_connect(download, "decide-destination", G_CALLBACK(on_destination), NULL);
  g_signal_connect(download, "failed", G_CALLBACK(on_download_failed), NULL);
  g_signal_connect(download, "finished", G_CALLBACK(on_download_finished), NULL);
}

static gboolean on_close(void) {
  goClose();
  return TRUE; // Go quits once the work is saved
}

static WebKitWebView *automated_view(void) { return views[VIEW_STUDIO]; }

static void on_automation(WebKitWebContext *context, WebKitAutomationSession *session) {
  g_autoptr(WebKitApplicationInfo) info = webkit_application_info_new();
  webkit_application_info_set_name(info, "aesel-webkit");
  webkit_automation_session_set_application_info(session, info);
  g_signal_connect(session, "create-web-view", G_CALLBACK(automated_view), NULL);
}

static void add_script(WebKitUserContentManager *manager, const char *source, const char *world) {
  WebKitUserContentInjectedFrames top = WEBKIT_USER_CONTENT_INJECT_TOP_FRAME;
  WebKitUserScriptInjectionTime start = WEBKIT_USER_SCRIPT_INJECT_AT_DOCUMENT_START;
  g_autoptr(WebKitUserScript) script = world ? webkit_user_script_new_for_world(source, top, start, world, NULL, NULL)
                                             : webkit_user_script_new(source, top, start, NULL, NULL);
  webkit_user_content_manager_add_script(manager, script);
}

static WebKitWebView *new_studio_view(WindowOptions options) {
  WebKitWebContext *context = webkit_web_context_new_with_website_data_manager(webkit_website_data_manager_new(
      "base-data-directory", options.data_dir, "base-cache-directory", options.data_dir, NULL));
  webkit_web_context_register_uri_scheme(context, options.scheme, on_request, NULL, NULL);
  webkit_security_manager_register_uri_scheme_as_secure(webkit_web_context_get_security_manager(context), options.scheme);
  webkit_web_context_set_automation_allowed(context, options.automated);
  g_signal_connect(context, "automation-started", G_CALLBACK(on_automation), NULL);
  g_signal_connect(context, "download-started", G_CALLBACK(on_download), NULL);

  WebKitUserContentManager *manager = webkit_user_content_manager_new();
  g_signal_connect(manager, "script-message-with-reply-received::host", G_CALLBACK(on_message), NULL);
  webkit_user_content_manager_register_script_message_handler_with_reply(manager, "host", HOST_WORLD);
  add_script(manager, options.relay_script, HOST_WORLD);
  add_script(manager, options.page_script, NULL);

  WebKitWebView *view = g_object_new(WEBKIT_TYPE_WEB_VIEW, "web-context", context, "user-content-manager", manager,
                                     "is-controlled-by-automation", options.automated, NULL);
  g_signal_connect(view, "decide-policy", G_CALLBACK(on_policy), NULL);
  g_signal_connect(view, "close", G_CALLBACK(on_close), NULL);
  g_signal_connect(view, "web-process-terminated", G_CALLBACK(webkit_web_view_reload), NULL);
  g_object_bind_property(view, "title", header, "title", G_BINDING_DEFAULT);
  webkit_web_view_load_uri(view, options.address);
  return view;
}

static void on_evidence(WebKitUserContentManager *manager, WebKitJavascriptResult *result) {
  g_autofree char *json = jsc_value_to_string(webkit_javascript_result_get_js_value(result));
  goEvidence(json);
}

static void on_runtime_load(WebKitWebView *view, WebKitLoadEvent event) {
  if (event == WEBKIT_LOAD_FINISHED) goRuntimeLoaded();
}

// Its context is its own, so it shares neither the scheme, the handlers nor a process with the studio.
static WebKitWebView *new_runtime_view(WindowOptions options) {
  WebKitUserContentManager *manager = webkit_user_content_manager_new();
  g_signal_connect(manager, "script-message-received::evidence", G_CALLBACK(on_evidence), NULL);
  webkit_user_content_manager_register_script_message_handler(manager, "evidence");
  add_script(manager, options.runtime_script, NULL);
  WebKitWebView *view = g_object_new(WEBKIT_TYPE_WEB_VIEW, "web-context", webkit_web_context_new_ephemeral(),
                                     "user-content-manager", manager, NULL);
  g_signal_connect(view, "load-changed", G_CALLBACK(on_runtime_load), NULL);
  gtk_widget_set_size_request(GTK_WIDGET(view), 360, -1);
  webkit_web_view_load_uri(view, options.runtime_address);
  return view;
}

int window_run(WindowOptions options) {
  if (!gtk_init_check(NULL, NULL)) return 0;
  GtkWindow *window = GTK_WINDOW(gtk_window_new(GTK_WINDOW_TOPLEVEL));
  header = GTK_HEADER_BAR(gtk_header_bar_new());
  gtk_header_bar_set_show_close_button(header, TRUE);
  gtk_window_set_titlebar(window, GTK_WIDGET(header));
  gtk_window_set_default_size(window, 1280, 800);
  g_signal_connect(window, "delete-event", G_CALLBACK(on_close), NULL);

  GtkPaned *panes = GTK_PANED(gtk_paned_new(GTK_ORIENTATION_HORIZONTAL));
  views[VIEW_STUDIO] = new_studio_view(options);
  gtk_paned_pack1(panes, GTK_WIDGET(views[VIEW_STUDIO]), TRUE, FALSE);
  if (*options.runtime_address) {
    views[VIEW_RUNTIME] = new_runtime_view(options);
    gtk_paned_pack2(panes, GTK_WIDGET(views[VIEW_RUNTIME]), FALSE, FALSE);
  }
  gtk_container_add(GTK_CONTAINER(window), GTK_WIDGET(panes));
  gtk_widget_show_all(GTK_WIDGET(window));
  gtk_widget_grab_focus(GTK_WIDGET(views[VIEW_STUDIO]));
  gtk_main();
  return 1;
}

void window_quit(void) { gtk_main_quit(); }

static gboolean on_idle(gpointer work) {
  goWork((uintptr_t)work);
  return G_SOURCE_REMOVE;
}

void window_soon(uintptr_t work) { g_idle_add_full(G_PRIORITY_DEFAULT, on_idle, (gpointer)work, NULL); }

static void on_called(GObject *view, GAsyncResult *result, gpointer done) {
  g_autoptr(GError) error = NULL;
  g_autoptr(JSCValue) value = webkit_web_view_call_async_javascript_function_finish(WEBKIT_WEB_VIEW(view), result, &error);
  goDone((uintptr_t)done, NULL, 0, value ? NULL : error->message);
}

void view_call(int view, char *body, char *argument, uintptr_t done) {
  GVariant *arguments = g_variant_new_parsed("{'argument': <%s>}", argument);
  webkit_web_view_call_async_javascript_function(views[view], body, -1, arguments, NULL, NULL, NULL, on_called, (gpointer)done);
}

static cairo_status_t append_bytes(void *array, const unsigned char *bytes, unsigned int length) {
  g_byte_array_append(array, bytes, length);
  return CAIRO_STATUS_SUCCESS;
}

static void on_snapshot(GObject *view, GAsyncResult *result, gpointer done) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GByteArray) png = g_byte_array_new();
  cairo_surface_t *surface = webkit_web_view_get_snapshot_finish(WEBKIT_WEB_VIEW(view), result, &error);
  if (surface) {
    cairo_surface_write_to_png_stream(surface, append_bytes, png);
    cairo_surface_destroy(surface);
  }
  goDone((uintptr_t)done, png->data, png->len, error ? error->message : NULL);
}

void runtime_snapshot(uintptr_t done) {
  webkit_web_view_get_snapshot(views[VIEW_RUNTIME], WEBKIT_SNAPSHOT_REGION_VISIBLE, WEBKIT_SNAPSHOT_OPTIONS_NONE, NULL,
                               on_snapshot, (gpointer)done);
}

void runtime_mute(int muted) { webkit_web_view_set_is_muted(views[VIEW_RUNTIME], muted); }

const char *user_data_dir(void) { return g_get_user_data_dir(); }

const char *user_downloads_dir(void) {
  const char *dir = g_get_user_special_dir(G_USER_DIRECTORY_DOWNLOAD);
  return dir ? dir : g_get_home_dir();
}
