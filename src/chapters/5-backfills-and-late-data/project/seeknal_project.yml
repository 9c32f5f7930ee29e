name: greengrocer
