package tui

import (
	"context"
	"time"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"

	"github.com/aesthetic-computer/aesel/cmd/aesel/internal/workspace"
	"github.com/aesthetic-computer/aesel/session"
	"github.com/aesthetic-computer/aesel/session/problem"
)

const (
	frameTime = 25 * time.Millisecond
	beatTime  = 120 * time.Millisecond
)

type model struct {
	ctx       context.Context
	workspace *workspace.Workspace
	session   *session.Session
	inbox     *Inbox
	options   Options
	fatal     error

	state   session.State
	entered bool   // a piece has been open
	ready   bool   // a piece is open for the account in state
	shownID string // the notebook that the conversation is of
	writing string

	job      *job
	turn     *job
	queued   []string // typed while something else was under way
	question *question
	// What has been said already, so that it is said once.
	publishProblem *problem.Problem
	publishedAt    string
	askedToReplace string

	width, height int
	theme         theme
	conversation  conversation
	composer      textarea.Model
	recalled      int // how far back the composer is in the history
	history       []string
	suggestion    int
	lastKey       time.Time
	leaving       bool // one more Ctrl-C leaves
	beating       bool
	drawTime      time.Duration
	qr            struct {
		address string
		lines   []string
	}
}

func newModel(ctx context.Context, w *workspace.Workspace, inbox *Inbox, options Options) *model {
	m := &model{ctx: ctx, workspace: w, session: w.Session, inbox: inbox, options: options, composer: newComposer(), width: 80, height: 24}
	m.setTheme(true)
	return m
}

func (m *model) Init() tea.Cmd {
	return tea.Batch(tea.RequestBackgroundColor, m.inbox.await(m.ctx, 0), m.enter())
}

// thenMsg carries the end of some work back to the model.
type thenMsg func() tea.Cmd

type beatMsg struct{}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		if msg.Width > 0 && msg.Height > 0 { // a terminal that nobody has sized says 0
			m.width, m.height = msg.Width, msg.Height
			m.composer.SetWidth(m.width)
		}
	case tea.BackgroundColorMsg:
		m.setTheme(msg.IsDark())
	case newsMsg:
		// A long reply is drawn less often, which leaves time for typing.
		cmd = tea.Batch(m.refresh(), m.inbox.await(m.ctx, max(frameTime, 2*m.drawTime)))
	case thenMsg:
		cmd = tea.Batch(msg(), m.refresh())
	case beatMsg:
		m.beating = false
	case tea.KeyPressMsg:
		cmd = m.press(msg)
	default:
		cmd = m.compose(msg)
	}
	m.armQuestion()
	return m, tea.Batch(cmd, m.runQueued(), m.beat())
}

// beat keeps the spinner and the clock going, and costs nothing at rest.
func (m *model) beat() tea.Cmd {
	if m.beating || m.job == nil && m.turn == nil && (m.question == nil || m.question.armed) {
		return nil
	}
	m.beating = true
	return tea.Tick(beatTime, func(time.Time) tea.Msg { return beatMsg{} })
}

// refresh reads the workspace again. Nothing is patched from events, so the screen cannot drift from it.
func (m *model) refresh() (cmd tea.Cmd) {
	wasReady := m.ready
	m.ready, m.state, m.writing = m.workspace.Ready(), m.session.State(), m.inbox.written()
	m.ready = m.ready && m.state.Notebook != nil && m.state.Handle != nil
	switch {
	case m.ready && m.state.Notebook.ID != m.shownID:
		m.showNotebook()
	case !m.ready && m.shownID != "" && (m.state.Notebook == nil || m.state.Notebook.ID != m.shownID) && m.job == nil:
		m.shownID = ""
		m.conversation.entries = nil
	}
	if m.ready {
		m.conversation.entries = m.session.Entries()
		m.followApprovals()
		m.followPublishing()
	} else if wasReady && m.job == nil {
		cmd = m.enter() // the sign-in has run out, or another terminal has changed it
	}
	for _, notice := range m.inbox.TakeNotices() {
		if notice.Problem {
			m.conversation.add(errorItem, notice.Text)
		} else {
			m.conversation.add(noteItem, notice.Text)
		}
	}
	return cmd
}

// job is work that is under way off the screen's goroutine.
type job struct {
	doing  string
	since  time.Time
	cancel context.CancelFunc
	// yields is set on a wait for the person, which whatever they type next replaces.
	yields bool
}

// start runs work in a slot, and then calls done with its error.
func (m *model) start(slot **job, doing string, work func(context.Context) error, done func(error) tea.Cmd) tea.Cmd {
	ctx, cancel := context.WithCancel(m.ctx)
	*slot = &job{doing: doing, since: time.Now(), cancel: cancel}
	return func() tea.Msg {
		defer cancel()
		err := work(ctx)
		return thenMsg(func() tea.Cmd {
			*slot = nil
			return done(err)
		})
	}
}

// do runs a command's work, and shows its answer or its error.
func (m *model) do(doing string, work func(context.Context) (answer string, err error)) tea.Cmd {
	var answer string
	return m.start(&m.job, doing, func(ctx context.Context) (err error) {
		answer, err = work(ctx)
		return err
	}, func(err error) tea.Cmd { return m.tell(answer, err) })
}

// tell shows the error, or else the answer.
func (m *model) tell(answer string, err error) tea.Cmd {
	switch {
	case problem.Is(err, "cancelled"):
		m.conversation.add(noteItem, "Cancelled.")
	case err != nil:
		m.conversation.add(errorItem, err.Error())
	case answer != "":
		m.conversation.add(answerItem, answer)
	}
	return nil
}
