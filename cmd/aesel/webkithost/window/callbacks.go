//go:build webkitgtk

package window

// #include "window.h"
import "C"

import (
	"errors"
	"runtime/cgo"
	"unsafe"
)

// take gives a handle's value, and frees the handle.
func take[T any](handle C.uintptr_t) T {
	defer cgo.Handle(handle).Delete()
	return cgo.Handle(handle).Value().(T)
}

//export goWork
func goWork(work C.uintptr_t) { take[func()](work)() }

//export goDone
func goDone(done C.uintptr_t, content unsafe.Pointer, length C.int, failure *C.char) {
	result := outcome{content: C.GoBytes(content, length)}
	if failure != nil {
		result.err = errors.New(C.GoString(failure))
	}
	take[chan outcome](done) <- result
}

//export goMessage
func goMessage(message unsafe.Pointer, json *C.char) {
	options.Message(C.GoString(json), func(answer string) {
		onMainThread(func() {
			text := C.CString(answer)
			defer free(text)
			C.message_answer(message, text)
		})
	})
}

//export goRequest
func goRequest(request unsafe.Pointer, address *C.char) {
	response := options.Serve(C.GoString(address))
	kind, policy := C.CString(response.Type), C.CString(response.Policy)
	defer free(kind, policy)
	C.request_answer(request, C.int(response.Status), kind, policy, C.CBytes(response.Content), C.size_t(len(response.Content)))
}

//export goNavigate
func goNavigate(address *C.char) C.int { return truth(options.Navigate(C.GoString(address))) }

//export goDownload
func goDownload(name *C.char) *C.char { return C.CString(options.Download(C.GoString(name))) }

//export goEvidence
func goEvidence(json *C.char) { options.Evidence(C.GoString(json)) }

//export goRuntimeLoaded
func goRuntimeLoaded() { options.RuntimeLoaded() }

//export goClose
func goClose() { options.Close() }
