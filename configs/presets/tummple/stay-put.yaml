# A new brick that does not stay where it was put is kept, wherever it lands.
placing: {must_stay_put: true}
