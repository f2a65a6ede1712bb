"""How `darega serve` runs Gunicorn."""

wsgi_app = "annotation.config.wsgi"
preload_app = True
threads = 8
graceful_timeout = 5
loglevel = "warning"
control_socket_disable = True
