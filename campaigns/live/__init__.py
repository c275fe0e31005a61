"""Live updates: one server-sent-event stream for each open page."""
